"""First scores for a model with no gradients: from sentences to phrases to words."""

import heapq
from collections.abc import Sequence

import numpy as np

from absa.records import Floats
from absa.saliency.search.requests import Asking, Request, log_odds
from absa.saliency.task import Task

# Where a span is cut, by preference.
_BOUNDARIES = (frozenset(".!?。！？"), frozenset(",;:，；：、"))
_SPANS_A_ROUND = 4


def phrase_scores(task: Task, queries: int) -> Asking[Floats]:
    """The spans that matter most are halved first. Words share the effect of their smallest span.

    An effect is the mean of what hiding a span loses, which finds words that work together, and of
    what showing it alone gains, which finds those that stand in for each other.
    """
    places = np.arange(len(task.seen))
    [empty] = log_odds((yield Request(places[None] < 0))[:, task.label])
    whole = log_odds(task.probability)
    scores = np.full(len(places), (whole - empty) / len(places))
    waiting = [(0.0, 0, len(places))] * (len(places) > 1)
    while waiting and queries >= 4:
        count = min(len(waiting), _SPANS_A_ROUND, queries // 4)
        parents = [heapq.heappop(waiting)[1:] for _ in range(count)]
        spans = [half for start, end in parents for half in _halves(task.words, start, end)]
        inside = np.array([(start <= places) & (places < end) for start, end in spans])
        answers = yield Request(np.vstack([inside, ~inside]))
        alone, without = log_odds(answers[:, task.label]).reshape(2, -1)
        for (start, end), gained, lost in zip(spans, alone - empty, whole - without, strict=True):
            scores[start:end] = (gained + lost) / 2 / (end - start)
            if end - start > 1:
                heapq.heappush(waiting, (-round(abs(gained) + abs(lost), 4), start, end))
        queries -= 4 * count
    return scores


def _halves(words: Sequence[str], start: int, end: int) -> list[tuple[int, int]]:
    cuts = range(start + 1, end)
    for marks in _BOUNDARIES:
        if after_marks := [cut for cut in cuts if set(words[cut - 1]) <= marks]:
            break
    middle = min(after_marks or cuts, key=lambda cut: abs(2 * cut - start - end))
    return [(start, middle), (middle, end)]
