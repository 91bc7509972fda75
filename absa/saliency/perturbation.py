"""The query engine of the methods that hide words: no mask is put to the model twice."""

from collections.abc import Sequence

import numpy as np

from absa.models.classifier import Classifier, Query
from absa.records import Floats, Ints, Mask
from absa.saliency.task import Task
from absa.settings.models import Removal


def word_features(words: Sequence[str], kind: str) -> Ints:
    """The feature of each word: its own position, or one shared by all copies of the word."""
    if kind == "positions":
        return np.arange(len(words))
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word, len(numbers)) for word in words])


class Oracle:
    """The probability of a task's label under masks over its features."""

    def __init__(self, task: Task, features: Ints) -> None:
        self.task = task
        self.features = features
        self.size = int(features.max()) + 1
        self._known = {_keys(np.ones((1, self.size), bool))[0]: task.probabilities[task.label]}

    @property
    def queries(self) -> int:
        return len(self._known)

    def unknown(self, masks: Mask) -> Mask:
        """The distinct masks among these that the model has not answered yet."""
        rows = {key: row for row, key in enumerate(_keys(masks)) if key not in self._known}
        return masks[list(rows.values())]

    def learn(self, masks: Mask, probabilities: Floats) -> None:
        self._known.update(zip(_keys(masks), probabilities[:, self.task.label], strict=True))

    def recall(self, masks: Mask) -> Floats:
        return np.array([self._known[key] for key in _keys(masks)])


def consult(
    classifier: Classifier, questions: Sequence[tuple[Oracle, Mask]], removal: Removal
) -> list[Floats]:
    """Answer the masks of several examples, in batches that they share."""
    new = [(oracle, oracle.unknown(masks)) for oracle, masks in questions]
    queries = [Query(oracle.task.example, masks[:, oracle.features]) for oracle, masks in new]
    for (oracle, masks), rows in zip(new, classifier.probabilities(queries, removal), strict=True):
        oracle.learn(masks, rows)
    return [oracle.recall(masks) for oracle, masks in questions]


def _keys(masks: Mask) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(masks, axis=1)]
