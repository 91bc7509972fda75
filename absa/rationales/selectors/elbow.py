"""The words before the point of the sorted scores that is furthest below their chord."""

import numpy as np

from absa.rationales.ranking import Ranked
from absa.rationales.selectors.rule import Rule


def _elbow(ranked: Ranked) -> int:
    falling = ranked.shares[list(ranked.order)].clip(min=0)
    return int((np.linspace(falling[0], falling[-1], len(ranked)) - falling).argmax())


RULE = Rule(lambda texts, selector, model: [*map(_elbow, texts)])
