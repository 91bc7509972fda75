"""The two simplest methods are random scores and occlusion."""

from collections.abc import Sequence

import numpy as np

from absa.base.seeding import generator
from absa.records import Floats
from absa.saliency.task import Method, Task, WordScores

# All the masks of a long text at once would take memory by the square of its length.
_MASKS_AT_ONCE = 256


def random_scores(words: int, seed: int, key: str) -> Floats:
    """Draw a score for each word.

    All lengths share these scores, so a shorter random rationale lies within a longer one.
    """
    return generator("random", seed, key).random(words)


def _random(tasks: Sequence[Task], options: object) -> list[WordScores]:
    """Give random scores, which are the control that every other method has to beat."""
    return [WordScores(random_scores(len(task.seen), *task.seed), queries=1) for task in tasks]


RANDOM = Method(_random, lambda options, words: 1, scale="size", examples_at_once=128)


def _occlusion(tasks: Sequence[Task], options: object) -> list[WordScores]:
    """Score each word by how far the probability falls when it alone is hidden."""
    return [_occlusion_of(task) for task in tasks]


def _occlusion_of(task: Task) -> WordScores:
    words = np.arange(len(task.seen))
    parts = np.split(words, range(_MASKS_AT_ONCE, len(words), _MASKS_AT_ONCE))
    without = np.concatenate([task.ask(words != hidden[:, None]) for hidden in parts])
    return WordScores(task.probability - without, queries=1 + len(words))


OCCLUSION = Method(_occlusion, lambda options, words: words + 1, hides_words=True, seeded=False)
