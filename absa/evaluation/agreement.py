"""Weighted F between rankings and human rationales (Wagner and Foster).

Function words take up places in a rationale but are not counted. Each item's counts are divided
by its number of words and summed over items, and F is taken once, from the sums.
"""

from collections.abc import Collection, Sequence

import numpy as np

from absa.rationales.ranking import rationale_size
from absa.records import Example, Floats, Indices, Ints
from absa.settings.rationale import Rounding


def counts_by_size(example: Example, ranked: Indices, function_words: Collection[str]) -> Ints:
    """Row k holds the true positives, false positives and false negatives of the top k words."""
    content = np.array([word.lower() not in function_words for word in example.words])
    marked = np.isin(np.arange(len(content)), list(example.human))
    order = list(ranked)
    hits = np.cumsum([0, *(content & marked)[order]])
    misses = np.cumsum([0, *(content & ~marked)[order]])
    return np.stack([hits, misses, (content & marked).sum() - hits], axis=1)


def weighted_counts(
    example: Example, chosen: Collection[int], function_words: Collection[str]
) -> tuple[float, float, float]:
    """One item's part in the sums, for any choice of words."""
    words = example.words
    ours, theirs = (
        {index for index in each if words[index].lower() not in function_words}
        for each in (chosen, example.human)
    )
    count = len(words)
    return len(ours & theirs) / count, len(ours - theirs) / count, len(theirs - ours) / count


def f_score(counts: Floats | Ints) -> Floats:
    """The harmonic mean of precision and recall, over the last axis. Empty matches empty."""
    hits, false_positives, false_negatives = np.moveaxis(counts, -1, 0)
    total = 2 * hits + false_positives + false_negatives
    score: Floats = np.divide(2 * hits, total, out=np.ones(np.shape(total)), where=total > 0)
    return score


class Agreement:
    """One ranking for each of some examples, against their human rationales."""

    def __init__(
        self,
        examples: Sequence[Example],
        rankings: Sequence[Indices],
        function_words: Collection[str],
    ) -> None:
        self._lengths = [len(example.words) for example in examples]
        self._counts = [
            counts_by_size(example, ranked, function_words)
            for example, ranked in zip(examples, rankings, strict=True)
        ]

    def at_sizes(self, sizes: Sequence[int | Ints]) -> Floats:
        """Weighted F when each item keeps the given number of words."""
        items = zip(self._counts, sizes, self._lengths, strict=True)
        return f_score(np.sum([counts[size] / length for counts, size, length in items], axis=0))

    def curve(self, rounding: Rounding) -> Floats:
        """Weighted F at each relative length from 0 to 1,000 thousandths."""
        lengths = np.arange(1001)
        return self.at_sizes([rationale_size(len(c) - 1, lengths, rounding) for c in self._counts])

    def oracle_sizes(self) -> list[int]:
        """For each item the size with the best F of its own, the smallest on a tie."""
        return [int(f_score(counts).argmax()) for counts in self._counts]
