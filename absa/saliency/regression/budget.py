"""These types say what regression to fit, and how many model queries it may take."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from absa.records import Floats
from absa.saliency.noise import MOSTLY_NOISE, NEGLIGIBLE
from absa.settings.section import Section

USUAL_QUERIES = 512
MOST_QUERIES = 4096
# A word this close to the rationale's edge, as a share of the largest score, may fall either way.
_CLOSE_CALL = 0.1


@dataclass(frozen=True)
class Regression:
    """This is a weighted ridge regression with a free intercept, from masks to a probability."""

    # The summed weight of all masks that hide 0, 1, ... n features.
    mass: tuple[float, ...]
    ridge: float


@dataclass(frozen=True)
class Estimate:
    coefficients: Floats
    standard_errors: Floats

    @property
    def relative_error(self) -> float:
        size = max(float(np.linalg.norm(self.coefficients)), NEGLIGIBLE)
        return float(np.linalg.norm(self.standard_errors)) / size

    @property
    def is_sure(self) -> bool:
        """Tell whether it is settled which words score at least half the highest score."""
        scores, margins = self.coefficients, 1.96 * self.standard_errors
        close_call = max(_CLOSE_CALL * abs(scores).max(), NEGLIGIBLE)
        settled = (abs(scores - scores.max() / 2) >= margins) | (margins <= close_call)
        return bool(settled.all()) and self.relative_error < MOSTLY_NOISE


class Budget(Section):
    """A budget is a number of queries a text, or a precision with that number as its limit.

    With neither, a text gets the usual number, and then more until its rationale is sure.
    """

    queries: Annotated[int, Field(ge=8, le=1_000_000)] | None = None
    # The norm of the standard errors over the norm of the scores.
    precision: Annotated[float, Field(ge=0.001, lt=1)] | None = None

    @property
    def most_queries(self) -> int:
        return self.queries or MOST_QUERIES

    @property
    def planned_queries(self) -> int:
        return self.most_queries if self.queries or self.precision else USUAL_QUERIES

    def rows(self, words: int) -> int:
        """Return the rows that a text is planned to cost. A short one has fewer masks."""
        return min(self.planned_queries, 2 ** min(words, 20))

    def rounds(self, masks: int) -> list[int]:
        """Return how many of the `masks` have been asked about by the end of each round."""
        last, planned = min(self.most_queries, masks), min(self.planned_queries, masks)
        if self.precision is not None:
            totals = [min(96, last)]
        else:
            totals = [planned]
            if planned < masks:
                earlier = [planned // 4, planned // 2]
                totals = [total for total in earlier if total >= 64] + totals
        while totals[-1] < last:
            totals.append(min(math.ceil(1.4 * totals[-1]), last))
        return totals

    def may_stop(self, asked: int) -> bool:
        return self.precision is not None or asked >= self.planned_queries

    def is_met(self, estimate: Estimate) -> bool:
        if self.precision is None:
            return estimate.is_sure
        return estimate.relative_error <= self.precision
