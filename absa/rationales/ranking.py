"""Rank one example's words from best to worst."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from absa.base.seeding import generator
from absa.rationales.spans import BestWordSets
from absa.records import Example, Floats, Indices, Ints, Saliency
from absa.settings.names import parse_method
from absa.settings.rationale import Ranking, Rounding


def rationale_size(words: int, thousandths: int | Ints, rounding: Rounding) -> Ints:
    """Return the number of words in a rationale of the given length.

    It is computed in integers, because a half must round up and 0.1 * 30 must not exceed 3.
    """
    return np.asarray((words * thousandths + (500 if rounding == "nearest" else 999)) // 1000)


def rank(scores: Sequence[float], ties: str, example_id: str) -> Indices:
    """Return the places in `scores`, the highest first."""
    places = np.arange(len(scores))
    if ties == "random":
        places = generator("ties", example_id).permutation(places)
    order = np.lexsort((-places if ties == "later" else places, -np.asarray(scores)))
    return tuple(order.tolist())


def ranks_by_size(method: str, settings: Ranking) -> bool:
    """Tell whether a method's words are ranked by their absolute scores.

    Aggregated scores never are, because aggregation raises a word by making its score larger.
    """
    return settings.sign == "absolute" and parse_method(method).extractor is None


def scores_that_follow(ranking: Sequence[int], scores: Sequence[Any]) -> list[Any]:
    """Return the scores if they fall along the ranking, and otherwise ranks, the best highest.

    This is for a reader that knows of no ranking, and orders the words by their scores.
    """
    following = list(scores)
    ranking = [word for word in ranking if scores[word] is not None]
    if any(scores[word] < scores[worse] for word, worse in pairwise(ranking)):
        for place, word in enumerate(ranking):
            following[word] = float(len(ranking) - place)
    return following


class Ranked:
    """This is an example with its words ranked. Only words that the model saw count."""

    def __init__(self, example: Example, saliency: Saliency, settings: Ranking) -> None:
        self.example, self.saliency, self.settings = example, saliency, settings
        first = saliency.first_seen
        self._scores = np.array(saliency.scores)
        if saliency.ranking:
            self.order, scores = saliency.ranking, saliency.scores_by_rank()
        else:
            if ranks_by_size(saliency.method, settings):
                self._scores = np.abs(self._scores)
            scores = self._scores
            places = rank(scores.tolist(), settings.ties, saliency.id)
            self.order = tuple(first + place for place in places)
        shares = scores / (np.abs(scores).max() or 1)
        # The score at each word's rank, as a share of the largest in size. An unseen word has 0.
        self.shares: Floats = np.pad(shares, (first, len(example.words) - saliency.seen.stop))
        self._best_sets = lru_cache(maxsize=1)(lambda cost, most: BestWordSets(shares, cost, most))

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def supporting(self) -> frozenset[int]:
        """Return the words that clearly count towards the label."""
        positive = (self.saliency.first_seen + np.flatnonzero(self._scores > 0)).tolist()
        return frozenset(positive).difference(self.saliency.unclear)

    def size(self, percent: float) -> int:
        return int(rationale_size(len(self), round(10 * percent), self.settings.rounding))

    def at_length(self, percent: float) -> Indices:
        return self.top(self.size(percent))

    def top(self, size: int, span_cost: float = 0) -> Indices:
        """Return the best `size` words in text order. A cost trades score for fewer spans."""
        if not span_cost:
            return tuple(sorted(self.order[:size]))
        # Solve for larger sizes too, since a caller often asks for the next one.
        best = self._best_sets(span_cost, min(2 ** size.bit_length(), len(self))).best(size)
        return tuple(self.saliency.first_seen + place for place in best)
