"""What rationales do to the model's answer, when they stand alone and when they are hidden."""

from collections.abc import Sequence

import numpy as np

from absa.models.classifier import Query, keep_all
from absa.models.model import Model
from absa.rationales.spans import as_mask
from absa.records import Example, Indices, Probe


def probe(
    model: Model,
    examples: Sequence[Example],
    labels: Sequence[str],
    rationales: Sequence[Sequence[Indices]],
) -> list[Probe]:
    """For each example: the label that was explained, and at least one rationale."""
    queries = []
    for example, tried in zip(examples, rationales, strict=True):
        chosen = np.array([as_mask(example, words) for words in tried])
        queries.append(Query(example, np.vstack([keep_all(example), chosen, ~chosen])))
    answers = model.classifier.probabilities(queries, model.removal)
    probes = []
    for example, label, tried, rows in zip(examples, labels, rationales, answers, strict=True):
        whole, *masked = rows[:, model.labels.index(label)]
        lost = (tuple(side) for side in (whole - np.reshape(masked, (2, -1))).tolist())
        first = (
            dict(zip(model.labels, row.tolist(), strict=True)) for row in rows[1 :: len(tried)]
        )
        probes.append(Probe(example.id, tuple(tried), *lost, *first))  # type: ignore[arg-type]
    return probes
