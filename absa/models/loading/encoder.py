"""An encoder that is trained here, whole or through an adapter, and its folder."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, TypeVar

from safetensors.torch import save_file
from torch import nn

from absa.base.errors import AbsaError
from absa.base.folders import folder_digests
from absa.base.storage import read_json, write_json
from absa.models.loading.pretrained import (
    Pretrained,
    base_name,
    load_adapter,
    load_encoder,
    loading,
    resolve,
)
from absa.models.networks.internals import quiet
from absa.settings.asw import SpanAsteSettings, TaggerSettings
from absa.settings.models import TransformerSettings

# What PEFT's own files do not say about the encoder under an adapter.
_BASE = "base.json"
EncoderSettings = TypeVar(
    "EncoderSettings", bound=TransformerSettings | TaggerSettings | SpanAsteSettings
)


def with_encoder_path(settings: EncoderSettings, source: Pretrained) -> EncoderSettings:
    """Put a local encoder's full path into a job's settings, if an adapter will record it."""
    is_named = settings.training.adapter and source.commit is None
    return settings.model_copy(update={"encoder": str(source.name)}) if is_named else settings  # type: ignore[return-value]


def encoder_to_train(source: Pretrained, settings: EncoderSettings) -> tuple[Any, Any]:
    """Return an encoder and its tokenizer. A new adapter is drawn from torch's generator."""
    encoder, tokenizer = load_encoder(source, settings.layers)
    if adapter := settings.training.adapter:
        # Only now: it takes seconds to import.
        import peft

        linear = (name for name, each in encoder.named_modules() if isinstance(each, nn.Linear))
        kinds = {name.rpartition(".")[2] for name in linear if not name.startswith("pooler")}
        config = peft.LoraConfig(
            r=adapter.rank,
            lora_alpha=adapter.rank * adapter.scale,  # type: ignore[arg-type]
            # A pattern, since PEFT would write a list in another order each time.
            target_modules=rf"(?!pooler)(.*\.)?({'|'.join(sorted(map(re.escape, kinds)))})",
            # On a cluster, `source` is a passing copy of the folder.
            base_model_name_or_path=str(
                source.name if source.commit else Path(settings.encoder).absolute()
            ),
            revision=source.commit,
        )
        peft.inject_adapter_in_model(config, encoder)
    return encoder, tokenizer


def save_encoder(encoder: Any, tokenizer: Any, folder: Path) -> None:
    """Write an encoder as a transformers folder, or its adapter as a PEFT folder."""
    if not hasattr(encoder, "peft_config"):
        with quiet():
            tokenizer.save_pretrained(folder)
            encoder.save_pretrained(folder)
        return
    import peft

    [config] = encoder.peft_config.values()
    config.save_pretrained(folder)
    weights = peft.get_peft_model_state_dict(encoder, save_embedding_layers=False)
    named = {f"base_model.model.{name}": weight.cpu() for name, weight in weights.items()}
    save_file(named, folder / peft.utils.SAFETENSORS_WEIGHTS_NAME, {"format": "pt"})
    digest = None if config.revision else _digest(Path(encoder.name_or_path))
    write_json(folder / _BASE, {"layers": encoder.config.num_hidden_layers, "digest": digest})


def saved_encoder(folder: Path) -> tuple[Any, Any]:
    """Return a saved encoder and its tokenizer. An adapter is merged in, for speed."""
    source = Pretrained(folder)
    if not (folder / _BASE).exists():
        return load_encoder(source)
    base, name = read_json(folder / _BASE), base_name(source)
    with loading(folder):
        if base["digest"] is not None and base["digest"] != _digest(Path(name)):
            raise AbsaError(
                f"{folder} is an adapter of the encoder in {name}, which is gone or has changed. "
                "Put that back, or train again with `dvc repro --force`."
            )
        encoder, tokenizer = load_encoder(resolve(name), base["layers"])
        return load_adapter(encoder, source).merge_and_unload(), tokenizer


def _digest(folder: Path) -> str:
    return hashlib.sha256(json.dumps(folder_digests(folder)).encode()).hexdigest()
