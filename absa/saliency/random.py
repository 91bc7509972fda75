"""Random scores: the control that every other method has to beat. They need no model."""

from absa.base.seeding import generator
from absa.records import Example, Floats


def random_scores(example: Example, seed: int) -> Floats:
    """One draw a word for all lengths, so that a shorter random rationale lies in a longer one."""
    return generator("random", seed, example.id).random(len(example.words))
