"""Asking a model about masks over features. No mask is put to it twice."""

import numpy as np

from absa.base.seeding import generator
from absa.records import Floats, Mask
from absa.saliency.regression.budget import Budget, Regression
from absa.saliency.task import Task, WordScores


class Oracle:
    """A feature is a word's position, or with `types` all copies of a word."""

    def __init__(self, task: Task, *, types: bool = False) -> None:
        self._task = task
        numbers: dict[object, int] = {}
        keys = task.words if types else task.seen
        self.features = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        self.size = len(numbers)
        self._known = {_keys(np.ones((1, self.size), bool))[0]: task.probability}

    @property
    def queries(self) -> int:
        return len(self._known)

    def __call__(self, masks: Mask) -> Floats:
        keys = _keys(masks)
        new = {key: row for row, key in enumerate(keys) if key not in self._known}
        if new:
            answers = self._task.ask(masks[list(new.values())][:, self.features])
            self._known.update(zip(new, answers.tolist(), strict=True))
        return np.array([self._known[key] for key in keys])

    def fit(self, method: str, regression: Regression, budget: Budget) -> WordScores:
        from absa.saliency.regression.estimator import estimate

        found = estimate(self, regression, budget, generator(method, *self._task.seed))
        diagnostics = {
            "standard_errors": found.standard_errors[self.features].tolist(),
            "relative_error": found.relative_error,
        }
        if budget.precision is not None or budget.queries is None:
            diagnostics["precision_reached"] = budget.is_met(found)
        return WordScores(found.coefficients[self.features], self.queries, diagnostics)


def _keys(masks: Mask) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(masks, axis=1)]
