"""Sufficiency and comprehensiveness (DeYoung et al. 2020): what a rationale does to the answer."""

from collections.abc import Sequence

import numpy as np

from absa.models.classifier import Classifier, Query
from absa.records import Example, Floats, Indices
from absa.settings.models import Removal


def probability_lost(
    classifier: Classifier,
    examples: Sequence[Example],
    rationales: Sequence[Indices],
    removal: Removal,
) -> tuple[Floats, Floats]:
    """The predicted label's loss with only the rationale (sufficiency), and with only the rest."""
    queries = []
    for example, rationale in zip(examples, rationales, strict=True):
        chosen = np.isin(np.arange(len(example.words)), rationale)
        queries.append(Query(example, np.stack([np.ones_like(chosen), chosen, ~chosen])))
    answers = classifier.probabilities(queries, removal)
    whole, alone, without = np.array([rows[:, rows[0].argmax()] for rows in answers]).T
    return whole - alone, whole - without
