"""Comprehensiveness and sufficiency (DeYoung et al. 2020): what a rationale does to the answer."""

from absa.evaluation.case import Case, Measure
from absa.evaluation.limits import aopc_sizes
from absa.rationales.ranking import Ranked
from absa.records import Indices
from absa.saliency.noise import NEGLIGIBLE


def aopc_rationales(ranked: Ranked) -> list[Indices]:
    return [*map(ranked.top, aopc_sizes(len(ranked)))]


def _normalised(case: Case, *, alone: bool) -> float | None:
    """0 at the lower limit and 1 at the upper. A method that passes one shows it to be too near."""
    limits = case.context.limits(case.model, case.ranked)
    low, high = sorted(limits.sufficiency if alone else limits.comprehensiveness)
    if high - low < NEGLIGIBLE:
        return None
    value = float(case.lost(aopc_rationales(case.ranked))[0 if alone else 1].mean())
    return min(max((value - low) / (high - low), 0), 1)


COMPREHENSIVENESS = Measure(
    "Comprehensiveness",
    "the probability lost when the rationale is hidden",
    lambda case: case.lost([case.rationale])[1, 0],
    short="Com",
    probed=lambda ranked, rationale: [rationale],
)
SUFFICIENCY = Measure(
    "Sufficiency",
    "the probability lost when all else is hidden",
    lambda case: case.lost([case.rationale])[0, 0],
    sign=-1,
    short="Suf",
    probed=lambda ranked, rationale: [rationale],
)
AOPC_COMPREHENSIVENESS = Measure(
    "AOPC-Com",
    "comprehensiveness, averaged over 1 to 50% of the words",
    lambda case: case.lost(aopc_rationales(case.ranked))[1].mean(),
    probed=lambda ranked, rationale: aopc_rationales(ranked),
    by_length=False,
)
AOPC_SUFFICIENCY = Measure(
    "AOPC-Suf",
    "sufficiency, averaged over 1 to 50% of the words",
    lambda case: case.lost(aopc_rationales(case.ranked))[0].mean(),
    sign=-1,
    probed=lambda ranked, rationale: aopc_rationales(ranked),
    by_length=False,
)
NAOPC_COMPREHENSIVENESS = AOPC_COMPREHENSIVENESS._replace(
    title="NAOPC-Com",
    meaning="AOPC-Com, from 0 for the worst ranking that a beam search finds to 100 for the best",
    value=lambda case: _normalised(case, alone=False),
    needs="words that move the model",
    limited=True,
)
NAOPC_SUFFICIENCY = AOPC_SUFFICIENCY._replace(
    title="NAOPC-Suf",
    meaning="AOPC-Suf, from 0 for the best ranking that a beam search finds to 100 for the worst",
    value=lambda case: _normalised(case, alone=True),
    needs="words that move the model",
    limited=True,
)
