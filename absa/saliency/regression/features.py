"""Treat a model as a function of masks over features, and fit a regression to it."""

from itertools import compress

import numpy as np

from absa.base.seeding import generator
from absa.records import Floats, Mask
from absa.saliency.regression.budget import Budget, Regression
from absa.saliency.task import Task, WordScores


class FeatureModel:
    """This gives the label's probability under masks over features, and asks about each once.

    A feature is a word's position, or with `types` all copies of a word. A word that is not among
    those to `vary` is never hidden, and scores 0.
    """

    def __init__(self, task: Task, *, types: bool = False, vary: Mask | None = None) -> None:
        self._task = task
        numbers: dict[object, int] = {}
        keys = task.words if types else task.seen
        varied = np.ones(len(keys), bool) if vary is None else vary
        # -1 picks the value that padding puts after those of the features.
        self._features = np.full(len(keys), -1)
        self._features[varied] = [
            numbers.setdefault(k, len(numbers)) for k in compress(keys, varied)
        ]
        self.size = len(numbers)
        self._known = {_keys(np.ones((1, self.size), bool))[0]: task.probability}

    @property
    def queries(self) -> int:
        return len(self._known)

    def __call__(self, masks: Mask) -> Floats:
        keys = _keys(masks)
        new = {key: row for row, key in enumerate(keys) if key not in self._known}
        if new:
            padded = np.pad(masks[list(new.values())], ((0, 0), (0, 1)), constant_values=True)
            answers = self._task.ask(padded[:, self._features])
            self._known.update(zip(new, answers.tolist(), strict=True))
        return np.array([self._known[key] for key in keys])

    def by_word(self, values: Floats) -> Floats:
        return np.asarray(np.append(values, 0.0)[self._features])

    def fit(self, method: str, regression: Regression, budget: Budget) -> WordScores:
        from absa.saliency.regression.estimator import estimate

        found = estimate(self, regression, budget, generator(method, *self._task.seed))
        diagnostics = {
            "standard_errors": self.by_word(found.standard_errors).tolist(),
            "relative_error": found.relative_error,
        }
        if budget.precision is not None or budget.queries is None:
            diagnostics["precision_reached"] = budget.is_met(found)
        return WordScores(self.by_word(found.coefficients), self.queries, diagnostics)


def _keys(masks: Mask) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(masks, axis=1)]
