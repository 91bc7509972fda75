"""Each word's part in the label's log-odds, from one pass forward and one back."""

from collections.abc import Sequence

import numpy as np

from absa.base.errors import AbsaError
from absa.models.classifier import Classifier, ModelError
from absa.records import Example
from absa.saliency.task import Method, Pass, Task, WordScores


def first_pass(
    classifier: Classifier, examples: Sequence[Example], label: int | None, options: object
) -> list[Pass]:
    from absa.saliency.tokens import relevances

    return relevances(classifier, examples, [label] * len(examples))


def serves(classifier: Classifier, example: Example) -> bool:
    """Whether the model gives gradients, by a try on one word."""
    # Asking a function would import torch for nothing.
    if not hasattr(classifier, "network"):
        return False
    try:
        first_pass(classifier, [example.first_words(1)], None, None)
    except AbsaError as error:
        # Damaged weights, or this text, are for the method itself to report.
        return isinstance(error, ModelError)
    return True


def explain(tasks: Sequence[Task], options: object) -> list[WordScores]:
    return [WordScores(np.asarray(task.first_scores), queries=1) for task in tasks]


METHOD = Method(
    explain,
    lambda options, words: 2,
    scale="log-odds",
    seeded=False,
    together=128,
    first_pass=first_pass,
)
