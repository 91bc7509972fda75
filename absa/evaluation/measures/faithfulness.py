"""Comprehensiveness and sufficiency (DeYoung et al. 2020): what a rationale does to the answer."""

from absa.evaluation.case import Measure
from absa.rationales.ranking import Ranked, rationale_size
from absa.records import Indices

_AOPC_THOUSANDTHS = (10, 50, 100, 200, 500)


def aopc_rationales(ranked: Ranked) -> list[Indices]:
    return [ranked.top(int(rationale_size(len(ranked), each, "up"))) for each in _AOPC_THOUSANDTHS]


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
