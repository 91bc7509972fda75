"""The job that explains examples again, with the words that were dropped so far hidden."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from absa.base.storage import read_records, write_records
from absa.models.loading.folder import load_classifier
from absa.models.tokens.hiding import hide
from absa.records import Example, KeptWords
from absa.saliency.methods import explain
from absa.settings.models import Removal
from absa.settings.saliency import SaliencySettings


def explain_remainder(
    folder: Path,
    *,
    model: Path,
    examples: Sequence[Example],
    masks: Path,
    removal: Removal,
    method: str,
    settings: Mapping[str, Any],
    seed: int,
) -> None:
    """Hidden words score 0. An example with no word left has no record."""
    classifier = load_classifier(model)
    kept = {row.id: row.kept for row in read_records(masks, KeptWords)}
    seen = {example.id: len(classifier.words_seen(example)) for example in examples}
    left = hide(classifier.encoder, examples, kept, removal)
    records = []
    for record in explain(classifier, left, method, SaliencySettings(**settings), seed):
        scores = np.zeros(seen[record.id])
        scores[list(kept[record.id][: len(record.scores)])] = record.scores
        records.append(replace(record, scores=tuple(scores.tolist()), diagnostics={}))
    write_records(folder / "scores.jsonl", records)
