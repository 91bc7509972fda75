"""Integrate the gradients of the label's probability from a zero embedding (Sundararajan 2017)."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from absa.records import Floats
from absa.saliency.task import Method, Pooling, Task, WordScores
from absa.settings.section import Positive, Section

# It takes scalings of the input, and returns the probability and each position's slope at each.
Path = Callable[[Sequence[float]], tuple[Floats, Floats]]

_MOST_POINTS = 1000
_USUAL_POINTS = 100
_FIRST_PIECES = 8


class IntegratedGradientsOptions(Section):
    pooling: Pooling = "sum"
    # Without a number of points, the path is refined until the completeness error is this small.
    tolerance: Positive = 0.01
    points: Annotated[int, Field(ge=2)] | None = None
    rule: Literal["gauss-legendre", "trapezoid"] = "gauss-legendre"

    @model_validator(mode="after")
    def _a_rule_has_points(self) -> Self:
        if self.rule == "trapezoid" and self.points is None:
            raise ValueError("a rule is for a fixed number of points. Give `points` too")
        return self


def explain(tasks: Sequence[Task], options: IntegratedGradientsOptions) -> list[WordScores]:
    from absa.saliency.tokens import along_path, pooled

    found = []
    for task in tasks:
        path = partial(along_path, task)
        integral, change, rows = (
            refined(path, options.tolerance)
            if options.points is None
            else _at_fixed_points(path, options.points, options.rule)
        )
        diagnostics = {"completeness_error": float(integral.sum() - change)}
        found.append(WordScores(pooled(task, integral, options.pooling), 1 + rows, diagnostics))
    return found


def refined(path: Path, tolerance: float) -> tuple[Floats, float, int]:
    """Return each position's integral, the change in probability, and the number of points.

    Over any piece of the path, the integral must equal the change in probability. So the pieces
    on which Simpson's rule misses that by most are halved, until the misses add up to `tolerance`.
    """
    probability: dict[float, float] = {}
    slope: dict[float, Floats] = {}
    ends = np.linspace(0, 1, _FIRST_PIECES + 1).tolist()
    while True:
        pieces = [(start, (start + end) / 2, end) for start, end in pairwise(ends)]
        new = sorted({point for piece in pieces for point in piece} - slope.keys())
        probabilities, slopes = path(new)
        probability.update(zip(new, probabilities, strict=True))
        # Layer normalisation may have no derivative at zero itself.
        slope.update(zip(new, np.nan_to_num(slopes, posinf=0, neginf=0), strict=True))
        parts = np.array([(b - a) / 6 * (slope[a] + 4 * slope[m] + slope[b]) for a, m, b in pieces])
        misses = abs(parts.sum(axis=1) - np.diff([probability[end] for end in ends]))
        worst = [m for (a, m, b), miss in zip(pieces, misses, strict=True)
                 if miss >= misses.max() / 2 and b - a > 2**-40]  # fmt: skip
        if misses.sum() <= tolerance or not worst or len(slope) + 2 * len(worst) > _MOST_POINTS:
            return parts.sum(axis=0), probability[1] - probability[0], len(slope)
        ends = sorted([*ends, *worst])


def _at_fixed_points(path: Path, points: int, rule: str) -> tuple[Floats, float, int]:
    if rule == "trapezoid":
        scales, weights = np.linspace(0, 1, points), np.pad(np.full(points - 2, 2.0), 1)
        weights[[0, -1]] = 1
    else:
        nodes, weights = np.polynomial.legendre.leggauss(points)
        scales = (nodes + 1) / 2
    probabilities, slopes = path([0, *scales, 1])
    return weights @ slopes[1:-1] / weights.sum(), probabilities[-1] - probabilities[0], points + 2


INTEGRATED_GRADIENTS = Method(
    explain,
    lambda options, words: 3 + 2 * (options.points or _USUAL_POINTS),
    IntegratedGradientsOptions,
    seeded=False,
)
