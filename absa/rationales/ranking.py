"""One example's words in the order of their scores."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from absa.base.seeding import generator
from absa.rationales.spans import Spans
from absa.records import Example, Floats, Indices, Ints, Saliency
from absa.settings.names import parse_method
from absa.settings.rationale import Ranking, Rounding


def rationale_size(words: int, thousandths: int | Ints, rounding: Rounding) -> Ints:
    """In integers, because a half must round up and 0.1 * 30 must not exceed 3."""
    return np.asarray((words * thousandths + (500 if rounding == "nearest" else 999)) // 1000)


def rank(scores: Sequence[float], ties: str, example_id: str) -> Indices:
    """Places in `scores`, the highest first."""
    places = np.arange(len(scores))
    if ties == "random":
        places = generator("ties", example_id).permutation(places)
    order = np.lexsort((-places if ties == "later" else places, -np.asarray(scores)))
    return tuple(order.tolist())


class Ranked:
    """Only the words that the model saw have a rank. Its length is their number."""

    def __init__(self, example: Example, saliency: Saliency, settings: Ranking) -> None:
        self.example, self.saliency, self.settings = example, saliency, settings
        # Aggregated scores keep their sign: aggregation raises a word by making its score larger.
        by_size = settings.sign == "absolute" and parse_method(saliency.method).extractor is None
        scores = np.abs(saliency.scores) if by_size else np.array(saliency.scores)
        first = saliency.first_seen
        self.order = tuple(first + at for at in rank(scores.tolist(), settings.ties, saliency.id))
        shares = scores / (np.abs(scores).max() or 1)
        # Each word's score as a share of the largest in size. An unseen word has 0.
        self.shares: Floats = np.pad(shares, (first, len(example.words) - saliency.seen.stop))
        self._spans = lru_cache(maxsize=1)(lambda cost, most: Spans(shares, cost, most))

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def supporting(self) -> frozenset[int]:
        """The words that clearly count towards the label."""
        positive = np.flatnonzero(self.shares > 0).tolist()
        return frozenset(positive).difference(self.saliency.unclear)

    def size(self, percent: float) -> int:
        return int(rationale_size(len(self), round(10 * percent), self.settings.rounding))

    def at_length(self, percent: float) -> Indices:
        return self.top(self.size(percent))

    def top(self, size: int, span_cost: float = 0) -> Indices:
        """So many words, in the order of the text. A cost trades score for fewer spans."""
        if not span_cost:
            return tuple(sorted(self.order[:size]))
        # Room for the next sizes too, which those who ask for one often ask for.
        best = self._spans(span_cost, min(2 ** size.bit_length(), len(self))).best(size)
        return tuple(self.saliency.first_seen + place for place in best)
