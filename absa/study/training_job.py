"""The job that trains one classifier: the study's own, or one for a masking condition."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from absa.base.checkpoints import checkpoints_beside
from absa.base.storage import read_records, write_json, write_records
from absa.models.classifier import predict
from absa.models.loading.folder import save_classifier
from absa.models.loading.pretrained import Pretrained
from absa.models.training.finetuning import finetune
from absa.records import Example, KeptWords
from absa.settings.models import ClassifierSettings, Removal
from absa.study.trained import history_file, predictions_file


def train_classifier(
    folder: Path,
    *,
    source: Pretrained | None,
    settings: ClassifierSettings,
    labels: Sequence[str],
    train: Sequence[Example],
    dev_ids: Sequence[str],
    evaluation: Mapping[str, Sequence[Example]],
    seed: int,
    keep_weights: bool,
    masks: Path | None = None,
    removal: Removal = "mask",
) -> None:
    examples = [*train, *(example for each in evaluation.values() for example in each)]
    kept = {row.id: row.kept for row in read_records(masks, KeptWords)} if masks else None
    mask_of = {
        e.id: np.isin(np.arange(len(e.words)), kept[e.id]) if kept else np.ones(len(e.words), bool)
        for e in examples
    }
    held_out = set(dev_ids)
    classifier, history = finetune(
        source,
        settings,
        labels,
        [example for example in train if example.id not in held_out],
        [example for example in train if example.id in held_out],
        seed,
        mask_of,
        removal,
        checkpoints_beside(folder),
    )
    for name, each in evaluation.items():
        answers = predict(classifier, each, [mask_of[example.id] for example in each], removal)
        write_records(predictions_file(folder, name), answers)
    cut = sum(len(classifier.words_seen(example)) < len(example.words) for example in examples)
    write_json(history_file(folder), {**asdict(history), "examples_cut": cut})
    if keep_weights:
        save_classifier(classifier, settings, folder)
