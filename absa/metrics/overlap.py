"""How well the words of one example match those that people chose."""

from collections.abc import Collection, Sequence

from absa.records import Indices


def token_f1(chosen: Collection[int], rationales: Sequence[Indices]) -> float:
    """Against the best of several rationales, or of their greedy unions (Wang et al. 2022)."""
    words = set(chosen)

    def f1(marked: set[int]) -> float:
        return 2 * len(words & marked) / (len(words) + len(marked)) if words & marked else 0.0

    best = 0.0
    for start, first in enumerate(rationales):
        union = set(first)
        for other in rationales[start + 1 :]:
            if f1(union | set(other)) > f1(union):
                union |= set(other)
        best = max(best, f1(union))
    return best


def average_precision(ranked: Indices, marked: Collection[int]) -> float:
    """The mean precision at the rank of each marked word. One that has no rank adds 0."""
    ranks = [rank for rank, word in enumerate(ranked, start=1) if word in marked]
    return sum(hits / rank for hits, rank in enumerate(ranks, start=1)) / len(marked)
