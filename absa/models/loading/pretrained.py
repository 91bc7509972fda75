"""Finding and loading Hugging Face encoders. Code from a hub is never run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging
from transformers.utils.hub import cached_file

from absa.base.errors import AbsaError


@dataclass(frozen=True)
class Pretrained:
    """An encoder, identified by its content so that a job is never reused for other weights."""

    # A folder, which counts in a job's key by its files, or a name on the hub with its commit.
    name: Path | str
    commit: str | None = None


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
def loading(name: Path | str) -> Iterator[None]:
    try:
        with quiet():
            yield
    except (OSError, ValueError, SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise AbsaError(
            f"the model '{name}' cannot be loaded: {reason}\n"
            "Give a name on huggingface.co, or a folder written by save_pretrained."
        ) from error


def resolve(name: str) -> Pretrained:
    """A folder, a name on the hub, or NAME@REVISION with a commit, a tag or a branch."""
    if Path(name).is_dir():
        return Pretrained(Path(name).absolute())
    repository, _, revision = name.partition("@")
    if Path(repository).is_dir():
        raise AbsaError(f"'{repository}' is a folder, which has no revisions. Leave that out.")
    with loading(name):
        config = cached_file(repository, "config.json", revision=revision or None)
    return Pretrained(repository, Path(str(config)).parent.name)


def load_encoder(source: Pretrained, layers: int | None = None) -> tuple[Any, Any]:
    """The encoder, cut to its first `layers`, and its tokenizer."""
    options: dict[str, Any] = {"trust_remote_code": False}
    if source.commit is not None:
        options["revision"] = source.commit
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
    if not is_bert_like(model, tokenizer):
        raise AbsaError(
            f"'{source.name}' is not a BERT-like encoder: that takes an embedding block, "
            "a fast tokenizer and a mask token."
        )
    return model, tokenizer


def is_bert_like(model: Any, tokenizer: Any) -> bool:
    block = getattr(model, "embeddings", None)
    return (
        isinstance(block, torch.nn.Module)
        and not isinstance(block, torch.nn.Embedding)
        and hasattr(tokenizer, "backend_tokenizer")
        and tokenizer.mask_token_id is not None
    )
