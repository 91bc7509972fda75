"""Training a classifier from pretrained weights, on whole or on masked examples."""

from collections.abc import Mapping, Sequence

import numpy as np

from absa.models.classifier import accuracy, keep_all, predict
from absa.models.network import Network, build_head
from absa.models.pretrained import Pretrained, load_encoder
from absa.models.training import History, fit, seeded
from absa.models.transformer import TransformerClassifier
from absa.records import Example, Mask
from absa.settings.models import Removal, TransformerSettings


def finetune(
    source: Pretrained,
    settings: TransformerSettings,
    labels: Sequence[str],
    train: Sequence[Example],
    dev: Sequence[Example],
    seed: int,
    masks: Mapping[str, Mask] | None = None,
    removal: Removal = "mask",
) -> tuple[TransformerClassifier, History]:
    """`masks`, by example id, apply to the dev set too and stay the same in every epoch."""
    if masks is None:
        masks = {example.id: keep_all(example) for example in (*train, *dev)}
    dev_masks = [masks[example.id] for example in dev]
    with seeded(seed):
        encoder, tokenizer = load_encoder(source, settings.layers)
        head = build_head(settings.head, encoder.config.hidden_size, len(labels))
        classifier = TransformerClassifier(
            Network(encoder, head, settings.head.pooling), tokenizer, labels, settings.input
        )
        history = fit(
            classifier.network,
            [classifier.encoder.slots(e).rows(masks[e.id][None], removal) for e in train],
            np.array([labels.index(example.label) for example in train]),
            settings.training,
            seed,
            lambda: accuracy(dev, predict(classifier, dev, dev_masks, removal)),
        )
    return classifier, history
