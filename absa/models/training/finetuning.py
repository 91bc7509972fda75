"""Training a new classifier, on whole or on masked examples."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import torch

from absa.models.aspects import categories_of
from absa.models.classifier import accuracy, check_unique_ids, keep_all, predict
from absa.models.loading.encoder import encoder_to_train
from absa.models.loading.pretrained import Pretrained
from absa.models.networks.lstm import Lstm, word_tokenizer
from absa.models.networks.network import Network, build_head
from absa.models.networks.transformer import Transformer
from absa.models.neural import NeuralClassifier
from absa.models.tokens.question import ask
from absa.models.tokens.table import Rows, TokenTable
from absa.models.training.guiding import GuidedItem, guided_loss
from absa.models.training.joining import Joiner, joined, run_on
from absa.models.training.loop import IGNORED, History, fit, seeded, train_network
from absa.records import Example, Floats, Ints, Mask
from absa.settings.models import Removal, TrainableSettings

# The share of the items that random masking leaves as they are.
_LEFT_WHOLE = 0.25
# Without some items like these, a model calls any aspect neutral that the text does not spell.
_LEFT_UNMARKED = 0.1
# Real opinions that differ share a sentence, so an attending head must not rely on a full stop.
_RUN_ON = 0.5


def untrained(
    source: Pretrained | None,
    settings: TrainableSettings,
    labels: Sequence[str],
    train: Sequence[Example],
) -> NeuralClassifier:
    """Make a new classifier: a transformer from `source`, or an LSTM on the words of `train`."""
    network: Network
    if settings.kind == "lstm":
        tokenizer = word_tokenizer(
            " ".join([ask(settings.input.question, each) or "", *each.words]) for each in train
        )
        network = Lstm(settings, len(tokenizer), len(labels))
    else:
        assert source is not None
        encoder, tokenizer = encoder_to_train(source, settings)
        head = build_head(settings.head, encoder.config.hidden_size, len(labels))
        network = Transformer(encoder, head, settings.head.pooling)
    aspects = [example.aspect is not None for example in train]
    # A model that has never seen a question would only be confused by one.
    inputs = (
        settings.input if any(aspects) else settings.input.model_copy(update={"question": None})
    )
    needs_aspect = all(aspects) and inputs.question is not None
    categories = [] if inputs.question is None else categories_of(train)
    return NeuralClassifier(
        network, tokenizer, labels, inputs, needs_aspect=needs_aspect, categories=categories
    )


def finetune(
    source: Pretrained | None,
    settings: TrainableSettings,
    labels: Sequence[str],
    train: Sequence[Example],
    dev: Sequence[Example],
    seed: int,
    masks: Mapping[str, Mask] | Literal["random"] | None = None,
    removal: Removal = "mask",
    checkpoints: Path | None = None,
) -> tuple[NeuralClassifier, History]:
    """Train a new classifier, and return it with its history.

    `masks`, by example id, apply to the dev set too and stay the same in every epoch. Random ones
    are drawn anew whenever a training example is used, and once for the dev set.
    """
    if isinstance(masks, Mapping):
        check_unique_ids([*train, *dev])

    def mask_of(example: Example) -> Mask:
        if masks is None:
            return keep_all(example)
        return random_mask(example) if isinstance(masks, str) else masks[example.id]

    with seeded(seed):
        classifier = untrained(source, settings, labels, train)
        network, recipe = classifier.network, settings.training
        items = _Items(classifier, train, recipe.join, mask_of, removal)
        targets = np.array([labels.index(example.label) for example in train])
        weights = label_weights(targets, len(labels), recipe.weigh)
        dev_masks = [*map(mask_of, dev)]

        def dev_accuracy() -> float:
            return accuracy(dev, predict(classifier, dev, dev_masks, removal))

        score = dev_accuracy if dev else None
        if isinstance(network, Transformer) and network.pooling == "attention":
            loss = guided_loss(network, items.guided, targets, weights)
            history = train_network(network, len(train), loss, recipe, seed, score, checkpoints)
        else:
            history = fit(network, items.rows, targets, recipe, seed, score, checkpoints, weights)
    return classifier, history


class _Items:
    """Gives a training example's tokens anew for each epoch: masked, and perhaps joined."""

    def __init__(
        self,
        classifier: NeuralClassifier,
        train: Sequence[Example],
        join: float,
        mask_of: Callable[[Example], Mask],
        removal: Removal,
    ) -> None:
        self._train, self._mask_of, self._removal = train, mask_of, removal
        self._labels, self._marks_aspect = classifier.labels, classifier.network.marks_aspect
        self._tokenize = classifier.example_tokenizer.tokenize
        self._tables = [self._tokenize(example) for example in train]
        self._joiner = Joiner(train, join, classifier.example_tokenizer)

    def rows(self, item: int) -> Rows:
        _, table, mask = self._draw(item, may_run_on=False)
        return table.rows(mask[None], self._removal)

    def guided(self, item: int) -> GuidedItem:
        parts, table, mask = self._draw(item, may_run_on=True)
        words, sizes = table.words_shown(mask, self._removal), [len(p.words) for p in parts]
        labels = np.repeat([self._labels.index(part.label) for part in parts], sizes)
        own = np.repeat([part is self._train[item] for part in parts], sizes)
        return GuidedItem(
            table.rows(mask[None], self._removal),
            np.where(words < 0, IGNORED, labels[words]),
            np.where(words < 0, False, own[words]),
        )

    def _draw(self, item: int, *, may_run_on: bool) -> tuple[list[Example], TokenTable, Mask]:
        example, table = self._train[item], self._tables[item]
        mask = self._mask_of(example)
        if parts := self._joiner.draw(example):
            whole = joined(parts, example)
            if may_run_on and _happens(_RUN_ON):
                whole = run_on(whole, parts[0])
            table = self._tokenize(whole)
            mask = np.concatenate([mask if p is example else self._mask_of(p) for p in parts])
        if self._marks_aspect and _happens(_LEFT_UNMARKED):
            table = table.marking_none()
        return parts or [example], table, mask


def _happens(chance: float) -> bool:
    return torch.rand(1, device="cpu").item() < chance


def label_weights(targets: Ints, label_count: int, power: float) -> Floats | None:
    """Weigh each label by its count to the power `-power`, so that an item's mean weight is 1."""
    if not power:
        return None
    weights = np.bincount(targets, minlength=label_count).clip(min=1) ** -power
    return np.asarray(weights / weights[targets].mean())


def random_mask(example: Example) -> Mask:
    """Hide words at a random rate, by torch's generator, whose state a checkpoint keeps."""
    whole, rate, *draws = torch.rand(2 + len(example.words), device="cpu").tolist()
    return keep_all(example) if whole < _LEFT_WHOLE else np.array(draws) >= rate
