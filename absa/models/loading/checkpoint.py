"""A transformers model and its tokenizer: from the hub, from a folder, or from the caller."""

import re
from collections.abc import Mapping, Set
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike, fspath
from typing import Any

import torch
import transformers

from absa.base.errors import AbsaError
from absa.models.accelerator import NETWORK_LOCK, own_generators
from absa.models.aspects import AspectUse
from absa.models.classifier import Classifier, Query, keep_all
from absa.models.fingerprint import Digest
from absa.models.loading.options import LoadOptions
from absa.models.loading.pretrained import (
    Pretrained,
    base_name,
    has_file,
    load_adapter,
    load_config,
    load_tokenizer,
    load_weights,
    loading,
    resolve,
)
from absa.models.model import Model, SourceCheck
from absa.models.networks.huggingface import without_adapter
from absa.models.networks.internals import no_warnings
from absa.models.networks.sequence_classifier import SequenceClassifier
from absa.models.neural import NeuralClassifier
from absa.models.tokens.published import PublishedTokenizer, settings_restored
from absa.records import Example

# Logits differ by about 1e-5 between two orders of summing in float32.
_CLOSE = 2e-3
_PEFT_PREFIX = re.compile(r"^base_model\.(model\.)?")
_LAST_LAYER = re.compile(r"(classifier|score|classification_head)(\.out_proj)?\.weight")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    model: Any
    tokenizer: Any
    commit: str | None = None
    # Whether the model is the caller's own object.
    borrowed: bool = False
    # Whether it may run code from the hub.
    trusted: bool = False
    # The keywords that its pipeline calls the tokenizer with.
    tokenizer_options: Mapping[str, Any] | None = None
    # What the fingerprint is taken of, if the config was since changed to no effect on answers.
    digested_config: Any = None

    def __post_init__(self) -> None:
        tokenizer, kind = self.tokenizer, type(self.tokenizer).__name__
        if not isinstance(tokenizer, transformers.PreTrainedTokenizerBase):
            raise AbsaError(f"tokenizer must be one of transformers, not a {kind}.")
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise AbsaError(
                f"the {kind} of '{self.name}' is written in Python, and does not "
                "say which characters a token covers. Explain the model through its pipeline: "
                "absa.load(lambda texts: pipeline(texts, top_k=None))."
            )
        # From a folder without its files, transformers makes a tokenizer of special tokens alone.
        if len(tokenizer) <= len(tokenizer.added_tokens_decoder):
            raise AbsaError(
                f"'{self.name}' has no tokenizer files. Save its tokenizer into its folder, or "
                "give one as `tokenizer` to absa.load. --tokenizer does so for --model."
            )
        known = getattr(self.config.get_text_config(), "vocab_size", None)
        if known is not None and tokenizer.vocab_size > known:
            raise AbsaError(
                f"the tokenizer has {tokenizer.vocab_size} tokens, but '{self.name}' knows "
                f"{known}. Give the tokenizer that it was trained with."
            )

    @property
    def config(self) -> Any:
        return without_adapter(self.model).config

    def classifier_network(self) -> SequenceClassifier:
        kind = type(without_adapter(self.model))
        # A class of the caller's own is judged by its answer.
        if kind.__module__.startswith("transformers.") and "SequenceClassif" not in kind.__name__:
            raise AbsaError(
                f"a {kind.__name__} is not a sequence classifier. Load it with "
                "AutoModelForSequenceClassification, or give a language model a prompt and labels."
            )
        return SequenceClassifier(self.model, self.tokenizer, borrowed=self.borrowed)

    def as_model(
        self,
        classifier: Classifier,
        neural: NeuralClassifier,
        aspects: AspectUse,
        chosen: Mapping[str, Any],
    ) -> Model:
        """Wrap a classifier on this checkpoint. `neural` is itself, or one that it asks."""
        can_mask = neural.example_tokenizer.can_mask
        neural.network.trusted = self.trusted
        source = {"source": self.name, "tokenizer": self.tokenizer.name_or_path or None}
        return Model(
            self.name,
            classifier,
            can_mask,
            "mask" if can_mask else "delete",
            aspects,
            {**source, "revision": self.commit, **chosen},
            Digest(neural.network, neural.example_tokenizer, self.digested_config),
            SourceCheck(partial(_check_logits, self.name, neural, self.tokenizer_options)),
        )


def _check_logits(
    name: str, neural: NeuralClassifier, options: Mapping[str, Any] | None, example: Example
) -> None:
    """Refuse a classifier whose own tokenizer and forward pass give other logits than ours."""
    network, tokenizer = neural.network, neural.example_tokenizer
    # A language model has no answer of its own for the labels.
    if not (isinstance(network, SequenceClassifier) and isinstance(tokenizer, PublishedTokenizer)):
        return
    with neural.running(gradients=False), own_generators(0, neural.device), no_warnings():
        try:
            ours = neural.logits([Query(example, keep_all(example)[None])], "delete").float()
            inputs = tokenizer.own_inputs(example, options).to(neural.device)
            own = network.model(**inputs)[0].cpu().float()
        except Exception:
            # A text that fails is reported by the run, and a forward pass may take other inputs.
            return
    if own.shape == ours.shape and not torch.allclose(ours, own, rtol=_CLOSE, atol=_CLOSE):
        raise AbsaError(
            f"{example.id}: '{name}' gives the logits {_rounded(own)} through its own tokenizer, "
            f"but {_rounded(ours)} here. It does something that is not followed here, so give "
            "absa.load a function from texts to probabilities."
        )


def _rounded(logits: torch.Tensor) -> list[float]:
    return [round(each, 3) for each in logits[0].tolist()]


def borrow_checkpoint(model: Any, options: LoadOptions) -> Checkpoint:
    """Wrap a model that the caller has loaded, and goes on owning."""
    if options.revision is not None:
        raise AbsaError("revision does not apply to a model that is loaded already. Leave it out.")
    if options.tokenizer is None:
        raise AbsaError(
            "a loaded model needs its tokenizer: absa.load(model, tokenizer=tokenizer)."
        )
    if options.trust_remote_code and not isinstance(options.tokenizer, str | PathLike):
        raise AbsaError("trust_remote_code does not apply to what is loaded already. Leave it out.")
    model = unwrapped(model)
    name = getattr(model, "name_or_path", None) or type(model).__name__
    return Checkpoint(name, model, _tokenizer(None, options), borrowed=True, trusted=True)


def unwrapped(model: Any) -> Any:
    """Return the model inside a compiled or data-parallel one, whose copies lack our hooks."""
    if isinstance(model, torch.nn.DataParallel | torch.nn.parallel.DistributedDataParallel):
        return unwrapped(model.module)
    return unwrapped(model._orig_mod) if hasattr(model, "_orig_mod") else model


def load_checkpoint(source: Pretrained, name: str, options: LoadOptions) -> Checkpoint:
    """Load a model, or an adapter on its base model, from a folder or from the hub."""
    trusted = bool(options.trust_remote_code)
    if has_file(source, "adapter_config.json"):
        # A head that the base model lacks is drawn at random. PEFT keeps it beside the adapter's
        # own, where it changes no answer but counts in the fingerprint.
        with NETWORK_LOCK, own_generators(0, torch.device("cpu")):
            return _adapted_checkpoint(source, name, options)
    model = _trained_model(source, load_config(source, trusted=trusted), name, options)
    return Checkpoint(name, model, _tokenizer(source, options), source.commit, trusted=trusted)


def _adapted_checkpoint(adapter: Pretrained, name: str, options: LoadOptions) -> Checkpoint:
    # PEFT takes seconds to import.
    import peft

    base, trusted = resolve(base_name(adapter)), bool(options.trust_remote_code)
    with loading(name):
        saved = peft.load_peft_weights(str(adapter.name), device="cpu", revision=adapter.commit)
    weights = {_PEFT_PREFIX.sub("", key): weight for key, weight in saved.items()}
    has_config = has_file(adapter, "config.json")
    config = load_config(adapter if has_config else base, trusted=trusted)
    # An adapter brings its own head, whose size the base model's config does not know.
    for key in filter(_LAST_LAYER.fullmatch, weights):
        config.num_labels = len(weights[key])
    model = _trained_model(base, config, name, options, supplied=weights.keys())
    has_tokenizer = has_file(adapter, "tokenizer_config.json")
    tokenizer = _tokenizer(adapter if has_tokenizer else base, options)
    with loading(name):
        if has_tokenizer and len(tokenizer) > len(model.get_input_embeddings().weight):
            model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    model = load_adapter(model, adapter)
    checkpoint = Checkpoint(name, model, tokenizer, adapter.commit, trusted=trusted)
    is_decoder = hasattr(model, "score")
    if is_decoder and has_tokenizer and not has_config and tokenizer.pad_token_id is not None:
        return _with_tokenizers_padding(checkpoint)
    return checkpoint


def _with_tokenizers_padding(checkpoint: Checkpoint) -> Checkpoint:
    """Tell a decoder, whose head reads the last token that is not padding, which token that was.

    PEFT saves no config, so only the adapter's tokenizer says what padded the texts in training.
    """
    config, tokenizer = checkpoint.config.get_text_config(), checkpoint.tokenizer
    with settings_restored(tokenizer):
        endings = {*tokenizer.encode("a")[-1:], *tokenizer.encode("a", "a")[-1:]}
    # Unless inputs end in either pad token, the head reads the same position as with the base
    # model's config. Stored studies have the fingerprint of that config.
    if endings.isdisjoint({getattr(config, "pad_token_id", None), tokenizer.pad_token_id}):
        unchanged = deepcopy(without_adapter(checkpoint.model).base_model.config)
        checkpoint = replace(checkpoint, digested_config=unchanged)
    config.pad_token_id = tokenizer.pad_token_id
    return checkpoint


def _trained_model(
    source: Pretrained,
    config: Any,
    name: str,
    options: LoadOptions,
    supplied: Set[str] = frozenset(),
) -> Any:
    """Load a classifier or a language model, and refuse it if any of its weights would be random.

    An adapter will bring the weights that are `supplied`.
    """
    auto_class: Any = transformers.AutoModelForSequenceClassification
    if options.generates() and config.is_encoder_decoder:
        auto_class = transformers.AutoModelForSeq2SeqLM
    elif options.generates():
        auto_class = transformers.AutoModelForCausalLM
    trusted = bool(options.trust_remote_code)
    model, missing = load_weights(
        auto_class, source, config, trusted=trusted, ignore_mismatched_sizes=True
    )
    missing -= set(supplied)
    if options.generates():
        if any("SequenceClassif" in each for each in config.architectures or ()):
            raise AbsaError(
                f"'{source.name}' is a classifier, not a language model. Give no prompt."
            )
        if missing:
            raise AbsaError(f"'{name}' is not a trained language model: it lacks {min(missing)}.")
    elif missing:
        raise AbsaError(
            f"'{name}' is not a trained classifier: it lacks {min(missing)}. Give a model that was "
            "fine-tuned for sequence classification, or a language model with --prompt."
        )
    return model


def _tokenizer(own: Pretrained | None, options: LoadOptions) -> Any:
    """Return the tokenizer that the caller gives or names, or else the model's own."""
    if isinstance(options.tokenizer, str | PathLike):
        own = resolve(fspath(options.tokenizer), "tokenizer_config.json", "config.json")
    elif options.tokenizer is not None or own is None:
        return options.tokenizer
    return load_tokenizer(own, trusted=bool(options.trust_remote_code))
