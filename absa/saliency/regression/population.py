"""A population lists the masks over which LIME and KernelSHAP take their weighted regression.

Both weight a mask only by how many features it hides, and both are linear in the model's answers.
A population lists masks with those weights: all of them for a short text, and otherwise far more
than will be put to the model, so that choosing them adds little error.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np
import torch
from torch import Tensor

from absa.base.seeding import generator
from absa.records import Floats, Ints, Mask
from absa.saliency.regression.budget import Regression

# Rows are turned into floats this many at a time, which keeps memory flat and in the CPU's cache.
_CHUNK = 1024


class Population:
    """This holds masks and their weights. Row 0 hides nothing. Examples share it unchanged."""

    def __init__(self, regression: Regression, size: int) -> None:
        self.features = features = len(regression.mass) - 1
        existing = np.array([min(math.comb(features, k), 2**62) for k in range(features + 1)])
        counts = _allocate(np.array(regression.mass), existing, size)
        random = generator("population", features, size)
        strata = [_subsets(features, k, int(count), random) for k, count in enumerate(counts)]
        self.masks = torch.from_numpy(np.concatenate(strata))
        self.weights = torch.from_numpy(np.repeat(regression.mass / counts, counts))
        # The share of the masks of each row's size that the population leaves out.
        self._left_out = torch.from_numpy(np.repeat(1 - counts / existing, counts))
        self._mean = (
            _total(self.weights[rows] @ x for rows, x in self.chunks()) / self.weights.sum()
        )
        gram = _total((x.T * self.weights[rows]) @ x for rows, x in self._centred())
        self._inverse = torch.linalg.inv(gram + regression.ridge * torch.eye(features))
        # How far an error of 1 in each row's value would move the coefficients.
        self.leverage = torch.cat([self.influence(rows).norm(dim=1) for rows, _ in self.chunks()])

    def __len__(self) -> int:
        return len(self.masks)

    def chunks(self) -> Iterator[tuple[slice, Tensor]]:
        for start in range(0, len(self), _CHUNK):
            rows = slice(start, start + _CHUNK)
            yield rows, self.masks[rows].double()

    def influence(self, rows: Tensor | slice) -> Tensor:
        """Return how much a unit of each row's value adds to each feature's coefficient."""
        centred = self.masks[rows].double() - self._mean
        influence: Tensor = centred @ self._inverse * self.weights[rows, None]
        return influence

    def fit(self, values: Tensor) -> tuple[Tensor, Tensor]:
        """Return the coefficients for the rows' values, and their variance from unlisted masks."""
        values = values - self.weights @ values / self.weights.sum()
        weighted = self.weights * values
        coefficients = self._inverse @ _total(weighted[rows] @ x for rows, x in self._centred())
        variance = _total(
            (self._left_out[rows] * (values[rows] - x @ coefficients) ** 2)
            @ self.influence(rows) ** 2
            for rows, x in self._centred()
        )
        return coefficients, variance

    def _centred(self) -> Iterator[tuple[slice, Tensor]]:
        return ((rows, x - self._mean) for rows, x in self.chunks())


# Examples are explained in order of length, so the last few are all that is worth keeping.
population = lru_cache(maxsize=8)(Population)


def _total(parts: Iterator[Tensor]) -> Tensor:
    return sum(parts, start=next(parts))


def _allocate(mass: Floats, existing: Ints, size: int) -> Ints:
    """Share out the masks among the sizes by mass, with at least one and no more than exist."""
    if existing.sum(dtype=float) <= size:
        return existing
    # The floor keeps a narrow kernel from leaving the population short of rows.
    share = np.maximum(mass / (mass[1:-1].max() or 1), 1e-3)
    low, high = 0.0, 1e3 * size
    for _ in range(60):
        middle = (low + high) / 2
        if np.minimum(existing, np.ceil(middle * share)).sum() < size:
            low = middle
        else:
            high = middle
    return np.asarray(np.minimum(existing, np.ceil(high * share)), dtype=np.int64)


def _subsets(features: int, hidden: int, count: int, random: np.random.Generator) -> Mask:
    """Draw `count` distinct masks that hide `hidden` features, each as likely as any other."""
    existing = math.comb(features, hidden)
    if existing <= 2 * count:
        masks = np.ones((existing, features), dtype=bool)
        places = np.array(list(combinations(range(features), hidden)), dtype=np.int64)
        np.put_along_axis(masks, places, False, axis=1)
        return masks[random.permutation(existing)[:count]]
    masks = np.empty((0, features), dtype=bool)
    while len(masks) < count:
        drawn = np.tile(np.arange(features) >= hidden, (count, 1))
        masks = np.concatenate([masks, random.permuted(drawn, axis=1)])
        packed = np.packbits(masks, axis=1)
        _, first = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)
        masks = masks[np.sort(first)]
    return masks[:count]
