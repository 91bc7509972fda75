"""Finding and loading Hugging Face encoders. Code from a hub is never run."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging
from transformers.utils.hub import cached_file

from absa.base.cache import folder_digests
from absa.base.errors import AbsaError


@dataclass(frozen=True)
class Pretrained:
    """An encoder, identified by its content so that a job is never reused for other weights."""

    name: str
    # The hub's commit, or the digests of a folder's files.
    version: str | Mapping[str, str]


def device() -> torch.device:
    chosen = os.environ.get("ABSA_DEVICE") or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=chosen).device
    except (RuntimeError, AssertionError) as error:
        raise AbsaError(f"ABSA_DEVICE is '{chosen}', which is not available: {error}") from error


@contextmanager
def quiet() -> Iterator[None]:
    """Hold back transformers' bars, and its reports on the layers that were cut."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        with quiet():
            yield
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise AbsaError(
            f"the model '{name}' cannot be loaded: {reason}\n"
            "Give a name on huggingface.co, or a folder written by save_pretrained."
        ) from error


def resolve(name: str) -> Pretrained:
    if Path(name).is_dir():
        return Pretrained(name, folder_digests(Path(name)))
    with loading(name):
        return Pretrained(name, Path(str(cached_file(name, "config.json"))).parent.name)


def load_encoder(source: Pretrained, layers: int | None = None) -> tuple[Any, Any]:
    """The encoder, cut to its first `layers`, and its tokenizer."""
    options: dict[str, Any] = {"trust_remote_code": False}
    if isinstance(source.version, str):
        options["revision"] = source.version
    with loading(source.name):
        config = AutoConfig.from_pretrained(source.name, **options)
        if layers is not None:
            if layers > config.num_hidden_layers:
                raise AbsaError(
                    f"layers is {layers}, but '{source.name}' has {config.num_hidden_layers}."
                )
            config.num_hidden_layers = layers
            if getattr(config, "layer_types", None):
                config.layer_types = config.layer_types[:layers]
        model, found = AutoModel.from_pretrained(
            source.name, config=config, dtype=torch.float32, output_loading_info=True, **options
        )
        tokenizer = AutoTokenizer.from_pretrained(source.name, **options)
    # The pooler is not used, and checkpoints often leave it out.
    missing = sorted(key for key in found["missing_keys"] if not key.startswith("pooler."))
    if missing:
        raise AbsaError(f"'{source.name}' lacks weights that its encoder needs, as {missing[0]}.")
    check_encoder(source.name, model, tokenizer)
    return model, tokenizer


def check_encoder(name: str, model: Any, tokenizer: Any) -> None:
    usable = hasattr(model, "embeddings") and hasattr(tokenizer, "backend_tokenizer")
    if not usable or tokenizer.mask_token_id is None:
        raise AbsaError(
            f"'{name}' is not a BERT-like encoder: that takes an embedding block, "
            "a fast tokenizer and a mask token."
        )


def token_limit(model: Any, tokenizer: Any) -> int:
    positions = getattr(model.embeddings, "position_embeddings", None)
    # RoBERTa and its kin number positions from just past the padding index.
    padding = getattr(positions, "padding_idx", None)
    reserved = 0 if padding is None else padding + 1
    return int(min(tokenizer.model_max_length, model.config.max_position_embeddings - reserved))
