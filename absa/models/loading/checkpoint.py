"""A transformers model and its tokenizer: from the hub, from a folder, or from the caller."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from os import PathLike, fspath
from typing import Any

import torch
import transformers

from absa.base.errors import AbsaError
from absa.models.aspects import AspectUse
from absa.models.classifier import Classifier
from absa.models.fingerprint import digest
from absa.models.loading.options import Options
from absa.models.loading.pretrained import Pretrained, loading, resolve
from absa.models.model import Model
from absa.models.networks.huggingface import without_adapter
from absa.models.neural import NeuralClassifier


@dataclass(frozen=True)
class Checkpoint:
    name: str
    model: Any
    tokenizer: Any
    commit: str | None = None
    # Whether the model is the caller's own object.
    borrowed: bool = False

    def __post_init__(self) -> None:
        words = self.tokenizer
        # From a folder without its files, transformers makes a tokenizer of special tokens alone.
        if not hasattr(words, "backend_tokenizer") or len(words) <= len(words.added_tokens_decoder):
            raise AbsaError(
                f"'{self.name}' has no fast tokenizer. Give one with --tokenizer (`tokenizer` of "
                "absa.load), or from Python give a function from texts to probabilities."
            )
        known = getattr(self.config.get_text_config(), "vocab_size", None)
        if known is not None and words.vocab_size > known:
            raise AbsaError(
                f"the tokenizer has {words.vocab_size} tokens, but '{self.name}' knows {known}. "
                "Give the tokenizer that it was trained with."
            )

    @property
    def config(self) -> Any:
        return without_adapter(self.model).config

    def as_model(
        self,
        classifier: Classifier,
        neural: NeuralClassifier,
        aspects: AspectUse,
        chosen: Mapping[str, Any],
    ) -> Model:
        """`neural` is the classifier, or the one that it asks."""
        can_mask = neural.encoder.can_mask
        found = partial(digest, neural.network, neural.encoder)
        source = {"source": self.name, "tokenizer": self.tokenizer.name_or_path or None}
        return Model(
            self.name,
            classifier,
            can_mask,
            "mask" if can_mask else "delete",
            aspects,
            {**source, "revision": self.commit, **chosen},
            # The caller may go on training a model of their own.
            found if self.borrowed else cache(found),
        )


def in_memory(model: Any, options: Options) -> Checkpoint:
    if options.revision is not None:
        raise AbsaError("revision does not apply to a model that is loaded already. Leave it out.")
    if options.tokenizer is None:
        raise AbsaError(
            "a loaded model needs its tokenizer: absa.load(model, tokenizer=tokenizer)."
        )
    if options.trust_remote_code and not isinstance(options.tokenizer, str | PathLike):
        raise AbsaError("trust_remote_code does not apply to what is loaded already. Leave it out.")
    # What torch.compile wraps: compiled code would not see the hooks that gradients need.
    model = getattr(model, "_orig_mod", model)
    name = getattr(model, "name_or_path", None) or type(model).__name__
    return Checkpoint(name, model, load_tokenizer(None, options), borrowed=True)


def stored(source: Pretrained, name: str, options: Options) -> Checkpoint:
    model, missing = load_weights(source, load_config(source, options), options)
    refuse_untrained(name, missing, options)
    return Checkpoint(name, model, load_tokenizer(source, options), source.commit)


def load_config(source: Pretrained, options: Options) -> Any:
    with _opening(source, options) as keywords:
        return transformers.AutoConfig.from_pretrained(source.name, **keywords)


def load_weights(source: Pretrained, config: Any, options: Options) -> tuple[Any, set[str]]:
    """The model, and the names of the weights that its files lack."""
    kind: Any = transformers.AutoModelForSequenceClassification
    if _generates(options):
        seq2seq = config.is_encoder_decoder
        kind = transformers.AutoModelForSeq2SeqLM if seq2seq else transformers.AutoModelForCausalLM
    with _opening(source, options) as keywords:
        model, found = kind.from_pretrained(
            source.name,
            config=config,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
            **keywords,
        )
    if _generates(options) and any("SequenceClassif" in n for n in config.architectures or ()):
        raise AbsaError(f"'{source.name}' is a classifier, not a language model. Give no prompt.")
    return model, {*found["missing_keys"], *(key for key, *_ in found["mismatched_keys"])}


def refuse_untrained(name: str, missing: set[str], options: Options) -> None:
    """transformers fills in missing weights at random."""
    if missing and _generates(options):
        raise AbsaError(f"'{name}' is not a trained language model: it lacks {min(missing)}.")
    if missing:
        raise AbsaError(
            f"'{name}' is not a trained classifier: it lacks {min(missing)}. Give a model that was "
            "fine-tuned for sequence classification, or a language model with --prompt."
        )


def load_tokenizer(own: Pretrained | None, options: Options) -> Any:
    """The one that the caller gives or names, else the model's own."""
    if isinstance(options.tokenizer, str | PathLike):
        own = resolve(fspath(options.tokenizer), "tokenizer_config.json", "config.json")
    elif options.tokenizer is not None or own is None:
        return options.tokenizer
    with _opening(own, options) as keywords:
        return transformers.AutoTokenizer.from_pretrained(own.name, **keywords)


def _generates(options: Options) -> bool:
    return options.prompt is not None and "text" in options.prompt_fields()


@contextmanager
def _opening(source: Pretrained, options: Options) -> Iterator[dict[str, Any]]:
    try:
        with loading(source.name):
            yield {"revision": source.commit, "trust_remote_code": bool(options.trust_remote_code)}
    except AbsaError as error:
        if "trust_remote_code" not in str(error.__cause__):
            raise
        raise AbsaError(
            f"'{source.name}' needs to run code of its own, which is not done unasked. If you have "
            "read and trust that code, give --trust-remote-code (trust_remote_code=True in Python)."
        ) from error
