"""Find unbroken runs of words, and the best set of each size when every run has a cost."""

from collections.abc import Collection

import numpy as np

from absa.records import Example, Floats, Indices, Mask, Span


def spans(words: Collection[int]) -> list[Span]:
    """Return the unbroken runs of the words, each with its end excluded."""
    chosen = set(words)
    starts = sorted(word for word in chosen if word - 1 not in chosen)
    ends = sorted(word + 1 for word in chosen if word + 1 not in chosen)
    return list(zip(starts, ends, strict=True))


def as_mask(example: Example, words: Collection[int]) -> Mask:
    return np.isin(np.arange(len(example.words)), list(words))


class BestWordSets:
    """This finds the best set of words of each size up to `most`, when every run has a cost.

    It is exact, by dynamic programming. Time and memory grow with the words times `most`.
    """

    def __init__(self, gains: Floats, cost: float, most: int) -> None:
        # The best total for each size so far, with the last word left out (row 0) or taken (1).
        best = np.full((2, most + 1), -np.inf)
        best[0, 0] = 0
        # [word, taken, size]: whether the best way there took the word before.
        self._after_taken = np.zeros((len(gains), 2, most + 1), dtype=bool)
        for word, gain in enumerate(gains):
            opened, continued = best[0, :-1] - cost, best[1, :-1]
            self._after_taken[word, 0] = best[1] > best[0]
            self._after_taken[word, 1, 1:] = continued >= opened
            taken = np.concatenate([[-np.inf], gain + np.maximum(opened, continued)])
            best = np.stack([best.max(axis=0), taken])
        self._ends_taken = best[1] > best[0]

    def best(self, size: int) -> Indices:
        words = []
        taken = int(self._ends_taken[size])
        for word in reversed(range(len(self._after_taken))):
            before = int(self._after_taken[word, taken, size])
            if taken:
                words.append(word)
                size -= 1
            taken = before
        return tuple(reversed(words))
