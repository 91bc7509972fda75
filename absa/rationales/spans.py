"""The best set of words of each size, when every unbroken run of them has a cost."""

import numpy as np

from absa.records import Floats, Indices


class Spans:
    """Exact, by dynamic programming over the words: time and memory are words times `most`."""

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
