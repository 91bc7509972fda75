"""How well the words of one example match those that people chose."""

from collections.abc import Collection, Sequence

import numpy as np

from absa.evaluation.shapes import spans
from absa.records import Floats, Indices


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


def span_matches(chosen: Collection[int], marked: Collection[int]) -> tuple[float, float]:
    """ERASER's precision and recall, where spans match at an intersection over union of 0.5."""
    ours, theirs = ([set(range(*span)) for span in spans(words)] for words in (chosen, marked))
    hits = sum(any(2 * len(a & b) >= len(a | b) for b in theirs) for a in ours)
    return (hits / len(ours), hits / len(theirs)) if hits else (0.0, 0.0)


def area_under_precision(scores: Floats, marked: Collection[int], words: int) -> float:
    """ERASER's AUPRC, by trapezoids. Words past the last score rank below all others."""
    # Only now: it takes a second to import, and few studies ask for this measure.
    from sklearn.metrics import auc, precision_recall_curve

    padded = np.pad(scores, (0, words - len(scores)), constant_values=scores.min() - 1)
    precision, recall, _ = precision_recall_curve(np.isin(np.arange(words), [*marked]), padded)
    return float(auc(recall, precision))
