"""Grow a ranking in steps. Scores propose the next words, and the model picks among them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from absa.records import Floats, Mask
from absa.saliency.search.requests import ProbabilityRequest, ScoreRequest, SearchRoutine, log_odds
from absa.saliency.task import Task


class SearchStep(NamedTuple):
    """A step extends the ranking once."""

    # The ranking's length after it, in percent of the words.
    length: int
    candidates: int
    # Whether a candidate must do well alone too. Longer ones nearly always do.
    alone: bool


WITH_GRADIENTS = [
    SearchStep(5, candidates=4, alone=True),
    SearchStep(10, candidates=3, alone=True),
    SearchStep(25, candidates=3, alone=False),
    SearchStep(50, candidates=2, alone=False),
]
# The proposals are never renewed, so more of them are tried.
WITHOUT_GRADIENTS = [step._replace(candidates=6) for step in WITH_GRADIENTS]
_WEIGHT_ALONE = 0.5
# Where the probability has saturated, the log-odds still tell candidates apart.
_WEIGHT_LOG_ODDS = 0.02
# With so little probability left, further candidates and steps have nothing to gain.
_GONE = 0.02
# A later candidate must win by more than rounding.
_MARGIN = 1e-4
# What the first scores count for beside those of the text as it is now masked.
_WEIGHT_FIRST = 0.3
# A word is needed if hiding it alone takes this share of the log-odds.
_NEEDED = 0.2


class Search:
    """This searches for one text's ranking. Word 0 is the first that the model sees."""

    def __init__(self, task: Task, first: Floats, *, with_gradients: bool) -> None:
        self._task, self._first, self._with_gradients = task, first, with_gradients
        self._known = {self._without([]).tobytes(): task.probability}

    def ranking(self) -> SearchRoutine[list[int]]:
        order: list[int] = []
        scores = self._first
        pair = yield from self._needed_pair()
        for step in WITH_GRADIENTS if self._with_gradients else WITHOUT_GRADIENTS:
            wanted = math.ceil(len(scores) * step.length / 100) - len(order)
            if not wanted:
                continue
            unplaced = [word for word in pair if word not in order]
            if len(unplaced) >= wanted:
                additions = _candidates(unplaced, wanted, step.candidates)
            else:
                if order and self._with_gradients:
                    now = yield ScoreRequest(self._without(order))
                    scores = _normalised(now) + _WEIGHT_FIRST * _normalised(self._first)
                rest = _by_score(scores, but=order + unplaced)
                others = _candidates(rest, wanted - len(unplaced), step.candidates)
                additions = [unplaced + each for each in others]
            order = yield from self._best([order + each for each in additions], step)
            if (yield from self._probability(self._without(order))) < _GONE:
                break
        order += [word for word in pair if word not in order]
        return order + _by_score(self._first, but=order)

    def _needed_pair(self) -> SearchRoutine[list[int]]:
        """Return the two best words if the answer needs each of them, and otherwise none.

        Once one word of a pair is hidden, hiding the other gains nothing, so no step would take it.
        """
        pair = _by_score(self._first, but=[])[:2]
        whole = log_odds(self._task.probability)
        if len(pair) < 2 or self._first[pair[1]] <= 0:
            return []
        for word in pair:
            left = yield from self._probability(self._without([word]))
            if whole - log_odds(left) < _NEEDED * abs(whole):
                return []
        return pair

    def _best(self, candidates: Sequence[list[int]], step: SearchStep) -> SearchRoutine[list[int]]:
        """Pick the candidate whose hiding leaves the least, and which loses little alone."""
        costs: list[float] = []
        for words in candidates:
            left = yield from self._probability(self._without(words))
            costs.append(_cost(left) + _MARGIN * len(costs))
            if left < _GONE:
                break
        best, *others = np.argsort(costs).tolist()
        if step.alone and others:
            costs[best] += yield from self._lost_alone(candidates[best])
            for other in others:
                # A loss only adds to a cost, so a candidate that is behind stays behind.
                if costs[other] < costs[best]:
                    costs[other] += yield from self._lost_alone(candidates[other])
                if costs[other] < costs[best]:
                    best = other
        chosen: list[int] = candidates[best]
        return chosen

    def _lost_alone(self, words: Sequence[int]) -> SearchRoutine[float]:
        kept = yield from self._probability(~self._without(words))
        return _WEIGHT_ALONE * max(_cost(self._task.probability) - _cost(kept), 0)

    def _without(self, words: Sequence[int]) -> Mask:
        return ~np.isin(np.arange(len(self._first)), words)

    def _probability(self, mask: Mask) -> SearchRoutine[float]:
        if mask.tobytes() not in self._known:
            [row] = yield ProbabilityRequest(self._task.query(mask[None]))
            self._known[mask.tobytes()] = float(row[self._task.label])
        return self._known[mask.tobytes()]


def _cost(probability: float) -> float:
    return probability + _WEIGHT_LOG_ODDS * float(log_odds(probability))


def _normalised(scores: Floats) -> Floats:
    return np.asarray(scores / (abs(scores).max() or 1))


def _by_score(scores: Floats, *, but: Sequence[int]) -> list[int]:
    order = np.argsort(-scores.round(5), kind="stable")
    return [int(word) for word in order[~np.isin(order, but)]]


def _candidates(rest: list[int], wanted: int, count: int) -> list[list[int]]:
    """Return the best words, with their last third swapped for each of the next such parts."""
    part = max(wanted // 3, 1)
    tails = (rest[wanted + part * (n - 1) : wanted + part * n] for n in range(count))
    return [rest[: wanted - part] + tail for tail in tails if len(tail) == part]
