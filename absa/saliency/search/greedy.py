"""Growing a ranking in steps: scores propose the next words, and the model picks among them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from absa.records import Floats, Mask
from absa.saliency.search.requests import Asking, Request, log_odds
from absa.saliency.task import Task

# The ranking's length after each step, in thousandths of the words.
STEPS = (25, 50, 100, 170, 250, 370, 500)
# A short text has fewer steps, and each of its words counts for more.
_SHORT_TEXT, _CANDIDATES_IF_SHORT, CANDIDATES = 40, 6, 4
# Up to this length, a candidate must do well alone too. Longer ones nearly always do.
_ALONE_UP_TO = 50
_WEIGHT_ALONE = 0.5
# Where the probability has saturated, the log-odds still tell candidates apart.
_WEIGHT_LOG_ODDS = 0.02
# With so little probability left, further steps have nothing to gain.
_GONE = 0.01
# A later candidate must win by more than rounding.
_MARGIN = 1e-4
# What the first scores count for beside those of the text as it is now masked.
_WEIGHT_FIRST = 0.3


class Search:
    def __init__(self, task: Task) -> None:
        self._task, self._words = task, len(task.seen)
        self._known: dict[bytes, Floats] = {self._mask([]).tobytes(): task.probabilities}

    def ranking(self, first: Floats, *, with_relevance: bool) -> Asking[list[int]]:
        order: list[int] = []
        scores, left = first, 1.0
        count = _CANDIDATES_IF_SHORT if self._words <= _SHORT_TEXT else CANDIDATES
        for step in STEPS:
            wanted = -(-self._words * step // 1000) - len(order)
            if not wanted or left < _GONE:
                continue
            if order and with_relevance:
                now = yield Request(self._mask(order)[None], relevance=True)
                scores = _unit(now) + _WEIGHT_FIRST * _unit(first)
            candidates = [order + new for new in _candidates(_rest(scores, order), wanted, count)]
            hidden = [self._mask(each) for each in candidates]
            shown = [~each for each in hidden] if step <= _ALONE_UP_TO else []
            answers = (yield from self._ask([*hidden, *shown]))[:, self._task.label]
            values = answers + _WEIGHT_LOG_ODDS * log_odds(answers)
            costs = values[: len(hidden)] + _MARGIN * np.arange(len(hidden))
            best = int((costs - (_WEIGHT_ALONE * values[len(hidden) :] if shown else 0)).argmin())
            order, left = candidates[best], answers[best]
        return order + _rest(scores if left < _GONE else first, order)

    def fewest(self, order: Sequence[int], *, alone: bool) -> Asking[dict[str, Any] | None]:
        """The shortest top found that keeps the label alone, or whose removal changes it."""
        label = self._task.label

        def tried(size: int) -> Asking[tuple[bool, float]]:
            [row] = yield from self._ask([self._mask(order[:size]) ^ alone])
            return bool(row.argmax() == label) == alone, float(row[label])

        low = 0
        for high in sorted({1, *(-(-self._words * step // 1000) for step in (*STEPS, 1000))}):
            works, probability = yield from tried(high)
            if works:
                break
            low = high
        else:
            return None
        while high - low > 1:
            works, found = yield from tried(middle := (low + high) // 2)
            low, high, probability = (low, middle, found) if works else (middle, high, probability)
        words = sorted(self._task.seen[word] for word in order[:high])
        return {"words": words, "probability": probability}

    def _mask(self, hidden: Sequence[int]) -> Mask:
        return ~np.isin(np.arange(self._words), hidden)

    def _ask(self, masks: Sequence[Mask]) -> Asking[Floats]:
        new = {mask.tobytes(): mask for mask in masks if mask.tobytes() not in self._known}
        if new:
            answers = yield Request(np.array([*new.values()]))
            self._known.update(zip(new, answers, strict=True))
        return np.array([self._known[mask.tobytes()] for mask in masks])


def _unit(scores: Floats) -> Floats:
    return np.asarray(scores / (abs(scores).max() or 1))


def _rest(scores: Floats, taken: Sequence[int]) -> list[int]:
    order = np.argsort(-scores.round(5), kind="stable")
    return [int(word) for word in order[~np.isin(order, taken)]]


def _candidates(rest: list[int], wanted: int, count: int) -> list[list[int]]:
    """The best words, with their last third swapped for each of the next such parts."""
    part = max(wanted // 3, 1)
    tails = (rest[wanted + part * (n - 1) : wanted + part * n] for n in range(count))
    return [rest[: wanted - part] + tail for tail in tails if len(tail) == part]
