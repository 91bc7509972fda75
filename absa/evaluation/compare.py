"""Means and paired differences from the long frame, for measures and retraining alike."""

import math
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from pandas import DataFrame
from scipy.special import stdtrit

from absa.evaluation.statistics import spread
from absa.records import Floats

# With fewer, an interval is too narrow to be believed.
FEWEST_SENTENCES = 20
# The chance that a table calls any two equal things different.
FALSE_ALARMS = 0.05
# A difference below this, in percent, is rounding in the model's arithmetic.
_ROUNDING = 1e-3
# The seeds of a table's other rows count for at most this many degrees of freedom in one row.
_BORROWED = 4

# A weight for each of some methods. The weights of a difference add up to zero.
Contrast = Mapping[str, float]


class Estimate(NamedTuple):
    mean: float
    # None with too few sentences.
    low: float | None
    high: float | None

    def rounded(self) -> list[float | None]:
        return [None if each is None else round(each, 2) for each in self]


class Difference(NamedTuple):
    estimate: Estimate
    # 1 or -1 if it is clearly above or below zero, else 0. None with too few sentences.
    direction: int | None
    seeds: list[int]
    # The spread over those seeds.
    std: float | None

    def reversed(self) -> "Difference":
        mean, low, high = (None if each is None else -each for each in self.estimate)
        direction = self.direction and -self.direction
        return self._replace(estimate=Estimate(mean or 0.0, high, low), direction=direction)


@dataclass(frozen=True)
class Compared:
    """One measure at one length."""

    measure: str
    length: float | None
    examples: int
    sentences: int
    # Each with a 95% interval of its own.
    means: dict[str, Estimate]
    # Their intervals hold all together, over the whole table.
    differences: dict[Any, Difference]

    def less(self, one: str, other: str) -> Difference:
        found = self.differences
        return found[one, other] if (one, other) in found else found[other, one].reversed()


def compare(
    values: DataFrame,
    contrasts: Mapping[Any, Contrast] | None = None,
    *,
    trainings: bool = True,
    unscaled: Collection[str] = (),
) -> list[Compared]:
    """One table. Without `contrasts`, every two methods are compared.

    With `trainings`, each seed is another model, so it moves all examples at once. Values are in
    percent, but for the `unscaled` measures.
    """
    groups = values.groupby(["measure", "length"], sort=False, dropna=False)
    samples: dict[Any, _Sample] = {
        key: _Sample(rows, trainings, 1e-12 if key[0] in unscaled else _ROUNDING)
        for key, rows in groups
    }
    methods = values["method"].unique().tolist()
    if contrasts is None:
        contrasts = {(a, b): {a: 1, b: -1} for a, b in combinations(methods, 2)}
    # Bonferroni's bound, which holds however the comparisons depend on each other.
    each = FALSE_ALARMS / max(len(samples) * len(contrasts), 1)
    return [
        Compared(
            measure,
            None if math.isnan(length) else float(length),
            len(sample.sentence),
            len(sample.sizes),
            {
                m: sample.estimate({m: 1}, FALSE_ALARMS).estimate
                for m in methods
                if m in sample.runs
            },
            {
                k: sample.estimate(c, each)
                for k, c in contrasts.items()
                if c.keys() <= sample.runs.keys()
            },
        )
        for (measure, length), sample in samples.items()
        if len(sample.sentence)
    ]


class _Sample:
    """The examples that have a value in every run, so that all differences are paired."""

    def __init__(self, rows: DataFrame, trainings: bool, rounding: float) -> None:
        # Two examples may have one id.
        rows = rows.assign(copy=rows.groupby(["method", "seed", "sentence", "example"]).cumcount())
        keys = ["sentence", "example", "copy"]
        wide = rows.pivot(index=keys, columns=["method", "seed"], values="value").dropna()
        _, self.sentence, self.sizes = np.unique(
            wide.index.get_level_values("sentence"), return_inverse=True, return_counts=True
        )
        self.runs: dict[Hashable, dict[int, Floats]] = {}
        for (method, seed), column in wide.items():  # type: ignore[misc]
            self.runs.setdefault(method, {})[int(seed)] = column.to_numpy()  # type: ignore[has-type]
        self._rounding = rounding
        means = [[run.mean() for run in each.values()] for each in self.runs.values() if len(wide)]
        self._freedom = sum(len(each) - 1 for each in means) if trainings else 0
        self._run_variance = sum(len(each) * np.var(each) for each in means) / (self._freedom or 1)

    def estimate(self, weights: Contrast, false_alarms: float) -> Difference:
        """A t interval, on the seeds that all its methods have."""
        seeds = sorted(set.intersection(*(set(self.runs[name]) for name in weights)))
        values = np.array([sum(w * self.runs[n][s] for n, w in weights.items()) for s in seeds])
        mean, by_seed, count = float(values.mean()), values.mean(axis=1), len(self.sizes)
        if count < FEWEST_SENTENCES:
            return Difference(Estimate(mean, None, None), None, seeds, spread(by_seed.tolist()))
        sums = np.bincount(self.sentence, values.mean(axis=0) - mean)
        # Miss a sentence out in turn (the jackknife), which stays right if a few are far larger.
        shifts = sums / (self.sizes.sum() - self.sizes)
        parts = [((count - 1) / count * float(shifts @ shifts), count - 1)]
        if self._freedom:
            parts.append(self._training_noise(weights, by_seed))
        variance = sum(part for part, _ in parts)
        # Satterthwaite's degrees of freedom.
        freedom = 1 / sum((part / variance) ** 2 / own for part, own in parts) if variance else 1
        margin = float(stdtrit(freedom, 1 - false_alarms / 2)) * math.sqrt(variance)
        direction = int(np.sign(mean)) if abs(mean) - margin > self._rounding else 0
        estimate = Estimate(mean, mean - margin, mean + margin)
        return Difference(estimate, direction, seeds, spread(by_seed.tolist()))

    def _training_noise(self, weights: Contrast, by_seed: Floats) -> tuple[float, int]:
        """A few seeds can agree by chance, so the whole table's spread is the least assumed."""
        own_freedom = len(by_seed) - 1
        own = float(by_seed.var(ddof=1)) if own_freedom else 0.0
        usual = float(self._run_variance) * sum(weight**2 for weight in weights.values())
        freedom = own_freedom + min(_BORROWED, self._freedom - own_freedom)
        return max(own, usual) / len(by_seed), freedom
