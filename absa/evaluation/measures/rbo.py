"""Li et al.'s RBO-Suf and RBO-Com: highest when each added word of the rationale helps."""

from collections.abc import Hashable, Sequence

import numpy as np

from absa.evaluation.case import Case, Measure, RboSettings
from absa.rationales.ranking import Ranked
from absa.records import Floats, Indices


def rank_biased_overlap(
    first: Sequence[Hashable], second: Sequence[Hashable], settings: RboSettings
) -> float:
    """Webber et al. 2010, for two lists of one length, with no repeats."""
    depths = range(1, len(first) + 1)
    agreement = np.array([len(set(first[:d]) & set(second[:d])) / d for d in depths])
    if settings.form == "average":
        return float(agreement.mean())
    p = settings.p
    seen = (1 - p) * p ** np.arange(len(first)) @ agreement
    return float(seen + agreement[-1] * p ** len(first) * (settings.form == "extrapolated"))


def rise(values: Floats | Sequence[float], settings: RboSettings) -> float:
    order = np.argsort(values, kind="stable").tolist()
    return rank_biased_overlap(order, range(len(order)), settings)


def _steps(ranked: Ranked, rationale: Indices) -> list[Indices]:
    return [ranked.top(size) for size in range(1, max(len(rationale), 1) + 1)]


def _lost(case: Case) -> Floats:
    return case.lost(_steps(case.ranked, case.rationale))


SUFFICIENCY = Measure(
    "RBO-Suf",
    "how steadily showing the words in turn raises the probability",
    lambda case: rise(-_lost(case)[0], case.context.rbo),
    probed=_steps,
)
COMPREHENSIVENESS = Measure(
    "RBO-Com",
    "how steadily hiding the words in turn lowers the probability",
    lambda case: rise(_lost(case)[1], case.context.rbo),
    probed=_steps,
)
