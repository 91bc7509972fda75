"""Fit the regression of a text too long for a population, at a cost of queries times words.

Masks of one size are all alike, so the regression's matrix has two eigenvalues, both known: one
along the vector of ones, and one across it. Nothing needs inverting. The few words that matter
most are fitted directly, and only what they leave unexplained is averaged over the sample.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from absa.records import Floats, Mask
from absa.saliency.regression.budget import Estimate, Regression

_MOST_FITTED = 64


class LongSample:
    """This holds the masks asked about so far. The first two are the whole and the empty text."""

    def __init__(
        self, regression: Regression, ask: Callable[[Mask], Floats], random: np.random.Generator
    ) -> None:
        self._ask, self._random, self._ridge = ask, random, regression.ridge
        # From here on, by the number of features that a mask keeps.
        self._mass = mass = np.array(regression.mass[::-1])
        self._features = count = len(mass) - 1
        kept = np.arange(count + 1)
        spread = kept * (count - kept) / (count * (count - 1))
        self._across = mass @ spread
        self._chances = mass * np.sqrt(spread) / (mass @ np.sqrt(spread))
        self._masks = np.array([[True], [False]]).repeat(count, axis=1)
        self._answers = ask(self._masks)

    def extend(self, total: int) -> None:
        sizes = self._random.choice(len(self._mass), total - len(self._masks), p=self._chances)
        masks = self._random.permuted(np.arange(self._features) < sizes[:, None], axis=1)
        self._masks = np.concatenate([self._masks, masks])
        self._answers = np.concatenate([self._answers, self._ask(masks)])

    def result(self) -> Estimate:
        sizes = self._masks.sum(axis=1)
        shares, weights = sizes / self._features, self._mass[sizes]
        weights[2:] /= self._chances[sizes[2:]] * (len(sizes) - 2)
        centred = np.subtract(self._masks, shares[:, None], dtype=np.float32)
        fitted, residuals = _sparse_fit(centred, shares, self._answers)

        errors = (weights * residuals / (self._across + self._ridge)).astype(np.float32)
        shrunk = (fitted - fitted.mean()) * self._across / (self._across + self._ridge)
        variance = np.einsum("m,mf,mf->f", errors**2, centred, centred)

        # What all features share is the slope of the answers on the number kept.
        apart = sizes - np.average(sizes, weights=weights)
        rest = self._answers - centred @ fitted.astype(np.float32)
        rest -= np.average(rest, weights=weights)
        influence = weights * apart / (weights @ apart**2 + self._ridge * self._features)
        slope = influence @ rest
        shared_variance = np.square(influence * (rest - slope * apart))[2:].sum()
        return Estimate(shrunk + errors @ centred + slope, np.sqrt(variance + shared_variance))


def _sparse_fit(
    centred: NDArray[np.float32], shares: Floats, answers: Floats
) -> tuple[Floats, Floats]:
    """Fit a cubic in the share kept, add features one by one, and return values and residuals.

    A feature must gain more than the best of so many useless ones would by chance.
    """
    rows, features = centred.shape
    chosen: list[int] = []

    def fit(columns: list[int]) -> tuple[Floats, Floats]:
        design = np.column_stack([centred[:, columns], np.vander(shares, 4)])
        solution = np.linalg.lstsq(design, answers)[0]
        return solution[: len(columns)], answers - design @ solution

    values, residuals = fit(chosen)
    while len(chosen) < min(_MOST_FITTED, rows // 8) and abs(residuals).max() > 1e-6:
        best = int(abs(residuals.astype(np.float32) @ centred).argmax())
        more, left = fit([*chosen, best])
        if left @ left > (residuals @ residuals) * features ** (-3 / rows):
            break
        chosen, values, residuals = [*chosen, best], more, left
    return np.bincount(chosen, values, features).astype(float), residuals
