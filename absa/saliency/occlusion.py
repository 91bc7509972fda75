"""Occlusion: how far the probability falls when one word alone is hidden."""

from collections.abc import Sequence

import numpy as np

from absa.saliency.task import Method, Task, WordScores

# So that a long text's masks never fill a square.
_MASKS_AT_ONCE = 256


def explain(tasks: Sequence[Task], options: object) -> list[WordScores]:
    return [_explain(task) for task in tasks]


def _explain(task: Task) -> WordScores:
    words = np.arange(len(task.seen))
    parts = np.split(words, range(_MASKS_AT_ONCE, len(words), _MASKS_AT_ONCE))
    without = np.concatenate([task.ask(words != hidden[:, None]) for hidden in parts])
    return WordScores(task.probability - without, queries=1 + len(words))


METHOD = Method(explain, lambda options, words: words + 1, hides_words=True, seeded=False)
