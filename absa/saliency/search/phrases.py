"""Estimate first scores without gradients, by splitting a text into ever shorter spans."""

import heapq
import math
from collections.abc import Sequence

import numpy as np

from absa.records import Floats, Span
from absa.saliency.search.requests import ProbabilityRequest, SearchRoutine, log_odds
from absa.saliency.task import Task

# Where a span is cut, by preference.
_BOUNDARIES = (frozenset(".!?。！？"), frozenset(",;:，；：、"))
_SPANS_A_ROUND = 4
# So many of the ranking's first words get a score of their own in any case.
_ALWAYS_MEASURED = 8


class Phrases:
    """This measures the effects of one text's spans, in log-odds.

    An effect is the mean of what hiding a span loses, which finds words that work together, and of
    what showing it alone gains, which finds those that stand in for each other.
    """

    def __init__(self, task: Task) -> None:
        self._task, self._places = task, np.arange(len(task.seen))
        self._whole = self._empty = float(log_odds(task.probability))
        # The effects of the spans that are one word long.
        self._measured: dict[int, float] = {}

    def estimates(self, queries: int) -> SearchRoutine[Floats]:
        """Halve the spans that matter most. Words share the effect of their smallest span."""
        count = len(self._places)
        [row] = yield ProbabilityRequest(self._task.query(np.zeros((1, count), dtype=bool)))
        self._empty = float(log_odds(row[self._task.label]))
        estimates = np.full(count, (self._whole - self._empty) / count)
        waiting = [(0.0, 0, count)] if count > 1 else []
        while waiting and queries >= 4:
            halved = min(len(waiting), _SPANS_A_ROUND, queries // 4)
            parents = [heapq.heappop(waiting)[1:] for _ in range(halved)]
            spans = [half for parent in parents for half in _halves(self._task.words, *parent)]
            for (start, end), gained, lost in (yield from self._effects(spans)):
                estimates[start:end] = (gained + lost) / 2 / (end - start)
                if end - start > 1:
                    # Short spans are favoured, so that a long text's words are reached too.
                    promise = (abs(gained) + abs(lost)) / math.sqrt(end - start)
                    heapq.heappush(waiting, (-round(promise, 4), start, end))
            queries -= 4 * halved
        return estimates

    def own_scores(self, order: Sequence[int]) -> SearchRoutine[Floats]:
        """Return the effect of each word that was measured on its own, and 0 for the others."""
        if lacking := [word for word in order[:_ALWAYS_MEASURED] if word not in self._measured]:
            yield from self._effects([(word, word + 1) for word in lacking])
        scores = np.zeros(len(self._places))
        scores[list(self._measured)] = list(self._measured.values())
        return scores

    def _effects(self, spans: Sequence[Span]) -> SearchRoutine[list[tuple[Span, float, float]]]:
        """Return each span, what it gains alone, and what is lost without it."""
        inside = np.array([(start <= self._places) & (self._places < end) for start, end in spans])
        answers = yield ProbabilityRequest(self._task.query(np.vstack([inside, ~inside])))
        alone, without = log_odds(answers[:, self._task.label]).reshape(2, -1)
        effects = list(zip(spans, alone - self._empty, self._whole - without, strict=True))
        for (start, end), gained, lost in effects:
            if end - start == 1:
                self._measured[start] = (gained + lost) / 2
        return effects


def _halves(words: Sequence[str], start: int, end: int) -> list[Span]:
    cuts = range(start + 1, end)
    for marks in _BOUNDARIES:
        if after_marks := [cut for cut in cuts if set(words[cut - 1]) <= marks]:
            break
    middle = min(after_marks or cuts, key=lambda cut: abs(2 * cut - start - end))
    return [(start, middle), (middle, end)]
