"""Random scores: the control that every other method has to beat. They need no model."""

from collections.abc import Sequence

from absa.base.seeding import generator
from absa.records import Floats
from absa.saliency.task import Method, Task, WordScores


def random_scores(words: int, seed: int, key: str) -> Floats:
    """One draw a word for all lengths, so that a shorter random rationale lies in a longer one."""
    return generator("random", seed, key).random(words)


def explain(tasks: Sequence[Task], options: object) -> list[WordScores]:
    return [WordScores(random_scores(len(task.seen), *task.seed), queries=1) for task in tasks]


METHOD = Method(explain, lambda options, words: 1, scale="size", together=128)
