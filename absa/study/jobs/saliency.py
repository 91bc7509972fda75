"""The jobs that explain a shard of examples."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from absa.base.storage import read_records, write_records
from absa.models.loading.study import study_model
from absa.models.neural import NeuralClassifier
from absa.models.tokens.hiding import hide
from absa.records import Example, KeptWords
from absa.saliency.methods import SaliencySettings
from absa.saliency.scoring import explain
from absa.settings.models import Removal
from absa.settings.section import merged

SCORES = "scores.jsonl"


def explain_shard(
    folder: Path,
    *,
    model: Path,
    examples: Sequence[Example],
    method: str,
    settings: Mapping[str, Any],
    seed: int,
    code: object = None,
) -> None:
    """Write the examples' scores. `code` is there to key the job by a user's own method."""
    records = explain(study_model(model), examples, method, SaliencySettings(**settings), seed)
    write_records(folder / SCORES, records)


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
    code: object = None,
) -> None:
    """Explain again, with the words dropped so far hidden. They score 0.

    An example with no word left has no record.
    """
    loaded = study_model(model)
    classifier = loaded.classifier
    assert isinstance(classifier, NeuralClassifier)
    kept = {row.id: row.kept for row in read_records(masks, KeptWords)}
    seen = {example.id: len(classifier.words_seen(example)) for example in examples}
    left = hide(classifier.example_tokenizer, examples, kept, removal)
    records = []
    # The checks of `search` are about a whole text, and would not be kept.
    unchecked = SaliencySettings(**merged(settings, {"search": {"check": False}}))
    for record in explain(loaded, left, method, unchecked, seed):
        words = kept[record.id][: len(record.scores)]
        scores = np.zeros(seen[record.id])
        scores[list(words)] = record.scores
        ranking = [words[place] for place in record.ranking]
        if ranking:
            ranking += sorted(set(range(len(scores))) - set(words))
        renumbered = replace(record, scores=tuple(scores.tolist()), ranking=tuple(ranking))
        records.append(replace(renumbered, unclear=(), diagnostics={}))
    write_records(folder / SCORES, records)
