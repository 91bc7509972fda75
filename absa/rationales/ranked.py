"""One example's words in the order of their scores, and the rules that say where to stop."""

from functools import lru_cache

import numpy as np

from absa.rationales.selection import rank, strengths
from absa.rationales.spans import Spans
from absa.records import Example, Floats, Indices, Saliency
from absa.settings.rationale import Ranking


class Ranked:
    def __init__(self, example: Example, saliency: Saliency, settings: Ranking) -> None:
        self.example, self.saliency = example, saliency
        scores = strengths(saliency, settings)
        self.order = rank(scores.tolist(), settings.ties, saliency.id)
        # Each word's score as a share of the largest in size, in the order of the text.
        self.shares: Floats = scores / (np.abs(scores).max() or 1)
        self._spans = lru_cache(maxsize=1)(lambda cost, most: Spans(self.shares, cost, most))

    def __len__(self) -> int:
        return len(self.order)

    def top(self, size: int, span_cost: float = 0) -> Indices:
        """So many words, in the order of the text. A cost trades score for fewer spans."""
        if not span_cost:
            return tuple(sorted(self.order[:size]))
        # Room for the next sizes too, which those who ask for one often ask for.
        return self._spans(span_cost, min(2 ** size.bit_length(), len(self))).best(size)

    def above(self, share: float) -> int:
        """How many words score at least this share of the highest. One, if none is positive."""
        highest = self.shares.max()
        return int((self.shares >= share * highest).sum()) if highest > 0 else 1

    def elbow(self) -> int:
        """How many come before the point of the sorted scores that is furthest below the chord."""
        falling = self.shares[list(self.order)].clip(min=0)
        below = np.linspace(falling[0], falling[-1], len(self)) - falling
        return max(int(below.argmax()), 1)
