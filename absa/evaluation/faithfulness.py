"""Sufficiency and comprehensiveness (DeYoung et al. 2020): what a rationale does to the answer."""

from collections.abc import Sequence

import numpy as np

from absa.models.classifier import Classifier, Query, keep_all
from absa.records import Example, Floats, Indices, Probe
from absa.settings.models import Removal


def probability_lost(
    classifier: Classifier,
    examples: Sequence[Example],
    rationales: Sequence[Indices],
    removal: Removal,
) -> tuple[Floats, Floats]:
    """Sufficiency and comprehensiveness, for one rationale an example."""
    probes = probe(classifier, examples, [[each] for each in rationales], removal)
    return (
        np.array([each.sufficiency[0] for each in probes]),
        np.array([each.comprehensiveness[0] for each in probes]),
    )


def probe(
    classifier: Classifier,
    examples: Sequence[Example],
    rationales: Sequence[Sequence[Indices]],
    removal: Removal,
) -> list[Probe]:
    queries = []
    for example, tried in zip(examples, rationales, strict=True):
        chosen = np.array([np.isin(np.arange(len(example.words)), words) for words in tried])
        queries.append(Query(example, np.vstack([keep_all(example), chosen, ~chosen])))
    answers = classifier.probabilities(queries, removal)
    probes = []
    for example, tried, rows in zip(examples, rationales, answers, strict=True):
        alone, without = (rows[0].max() - rows[1:, rows[0].argmax()]).reshape(2, -1).tolist()
        probes.append(Probe(example.id, tuple(tried), tuple(alone), tuple(without)))
    return probes
