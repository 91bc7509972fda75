"""Paired bootstrap intervals of means, with the opinions on one sentence resampled together."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from absa.base.seeding import generator
from absa.records import Floats

# With fewer, a bootstrap interval is too narrow to be believed.
FEWEST_SENTENCES = 20
_RESAMPLES = 2000


class Estimate(NamedTuple):
    mean: float
    # The ends of a 95% interval; None with too few sentences.
    low: float | None
    high: float | None

    def rounded(self) -> list[float | None]:
        return [None if each is None else round(each, 2) for each in self]


class Bootstrap:
    """Every series has a value for each of the same examples, and gets the same resamples."""

    def __init__(self, series: Mapping[str, Floats], sentences: Sequence[str], seed: int) -> None:
        _, owner, sizes = np.unique(sentences, return_inverse=True, return_counts=True)
        self.sentences = count = len(sizes)
        sums = np.array([np.bincount(owner, values) for values in series.values()])
        random = generator("bootstrap", seed)
        draws = (random.integers(count, size=count) for _ in range(_RESAMPLES))
        # Column 0 is the sample itself.
        means = np.array(
            [sums.sum(axis=1) / sizes.sum()]
            + [sums[:, drawn].sum(axis=1) / sizes[drawn].sum() for drawn in draws]
        )
        self._means = dict(zip(series, means.T, strict=True))

    def mean(self, name: str) -> Estimate:
        return self.estimate(self._means[name])

    def difference(self, name: str, other: str) -> Estimate:
        return self.estimate(self._means[name] - self._means[other])

    def resampled(self, name: str) -> Floats:
        """The series' mean in the sample, and then in each resample."""
        means: Floats = self._means[name]
        return means

    def estimate(self, means: Floats) -> Estimate:
        """Of any function of resampled means."""
        count = self.sentences
        if count < FEWEST_SENTENCES:
            return Estimate(float(means[0]), None, None)
        # Hesterberg's expanded percentiles: the plain ones cover too little in a small sample.
        tail = stats.norm.cdf(math.sqrt(count / (count - 1)) * stats.t.ppf(0.025, count - 1))
        low, high = np.quantile(means[1:], [tail, 1 - tail])
        return Estimate(float(means[0]), float(low), float(high))
