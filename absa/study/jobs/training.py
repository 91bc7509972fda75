"""The jobs that train a classifier, on whole or masked texts, or take in a trained one."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from absa.base.checkpoints import checkpoints_beside
from absa.base.storage import read_records, write_json, write_records
from absa.models.classifier import Classifier, predict
from absa.models.loading.folder import DESCRIPTION, save_classifier
from absa.models.loading.pretrained import Pretrained
from absa.models.loading.study import trained_model
from absa.models.training.finetuning import finetune
from absa.records import Example, KeptWords
from absa.settings.models import Removal, TrainableSettings, TrainedSettings
from absa.study.layout import cut_texts_file, history_file, predictions_file


def train_classifier(
    folder: Path,
    *,
    source: Pretrained | None,
    settings: TrainableSettings,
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
    cut = _write_cut_texts(folder, classifier, examples)
    write_json(history_file(folder), {**asdict(history), "examples_cut": cut})
    if keep_weights:
        save_classifier(classifier, settings, folder)


def score_classifier(
    folder: Path,
    *,
    settings: TrainedSettings,
    fingerprint: str | None,
    evaluation: Mapping[str, Sequence[Example]],
) -> None:
    """Leaves what a training would, with a record of the model in place of its weights."""
    model = trained_model(settings)
    for name, each in evaluation.items():
        answers = predict(model.classifier, each, removal=model.removal)
        write_records(predictions_file(folder, name), answers)
    cut = _write_cut_texts(
        folder, model.classifier, [e for each in evaluation.values() for e in each]
    )
    write_json(history_file(folder), {"dev_scores": [], "examples_cut": cut})
    record = {"kind": "trained", "settings": settings.model_dump(), "fingerprint": fingerprint}
    write_json(folder / DESCRIPTION, record)


def _write_cut_texts(folder: Path, classifier: Classifier, examples: Sequence[Example]) -> int:
    seen = ((example, classifier.words_seen(example)) for example in examples)
    cut = {e.id: [words.start, words.stop] for e, words in seen if len(words) < len(e.words)}
    write_json(cut_texts_file(folder), {"seen": cut})
    return len(cut)
