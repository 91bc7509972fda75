"""The query engine of the methods that hide words: no mask is put to the model twice."""

from collections.abc import Sequence

import numpy as np

from absa.models.classifier import Classifier, Query
from absa.records import Floats, Ints, Mask
from absa.saliency.estimator import Estimate
from absa.saliency.task import Task, WordScores
from absa.settings.models import Removal
from absa.settings.saliency import Budget


def word_features(words: Sequence[str], kind: str) -> Ints:
    """The feature of each word: its own position, or one shared by all copies of the word."""
    if kind == "positions":
        return np.arange(len(words))
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word, len(numbers)) for word in words])


class Oracle:
    """Gives the probability of a task's label under masks over its features."""

    def __init__(self, classifier: Classifier, task: Task, kind: str, removal: Removal) -> None:
        self._classifier, self._task, self._removal = classifier, task, removal
        self.features = word_features(task.example.words, kind)
        self.size = int(self.features.max()) + 1
        self._known = {_keys(np.ones((1, self.size), bool))[0]: task.probabilities[task.label]}

    @property
    def queries(self) -> int:
        return len(self._known)

    def __call__(self, masks: Mask) -> Floats:
        keys = _keys(masks)
        new = {key: row for row, key in enumerate(keys) if key not in self._known}
        if new:
            query = Query(self._task.example, masks[list(new.values())][:, self.features])
            [answers] = self._classifier.probabilities([query], self._removal)
            self._known.update(zip(new, answers[:, self._task.label].tolist(), strict=True))
        return np.array([self._known[key] for key in keys])

    def word_scores(self, estimate: Estimate, budget: Budget) -> WordScores:
        diagnostics = {
            "standard_errors": estimate.standard_errors[self.features].tolist(),
            "relative_error": estimate.relative_error,
        }
        if budget.precision is not None:
            diagnostics["precision_reached"] = estimate.relative_error <= budget.precision
        return WordScores(estimate.coefficients[self.features], self.queries, diagnostics)


def _keys(masks: Mask) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(masks, axis=1)]
