"""Training a new classifier, on whole or on masked examples."""

from collections.abc import Mapping, Sequence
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
from absa.models.tokens.table import Rows
from absa.models.training.joining import Joiner, joined
from absa.models.training.loop import History, fit, seeded
from absa.records import Example, Floats, Ints, Mask
from absa.settings.models import Removal, TrainableSettings

# The share of the items that random masking leaves as they are.
_LEFT_WHOLE = 0.25
# Without some items like these, a model calls any aspect neutral that the text does not spell.
_LEFT_UNMARKED = 0.1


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
        tokenizer = classifier.example_tokenizer
        tables = [tokenizer.tokenize(example) for example in train]
        joiner = Joiner(train, settings.training.join, tokenizer)
        marks_aspect = settings.head.pooling == "aspect"

        def rows_of(item: int) -> Rows:
            example, table, mask = train[item], tables[item], mask_of(train[item])
            if parts := joiner.draw(example):
                table = tokenizer.tokenize(joined(parts, example))
                mask = np.concatenate(
                    [mask if part is example else mask_of(part) for part in parts]
                )
            if marks_aspect and torch.rand(1, device="cpu").item() < _LEFT_UNMARKED:
                table = table.marking_none()
            return table.rows(mask[None], removal)

        targets = np.array([labels.index(example.label) for example in train])
        dev_masks = [*map(mask_of, dev)]
        history = fit(
            classifier.network,
            rows_of,
            targets,
            settings.training,
            seed,
            (lambda: accuracy(dev, predict(classifier, dev, dev_masks, removal))) if dev else None,
            checkpoints,
            label_weights(targets, len(labels), settings.training.weigh),
        )
    return classifier, history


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
