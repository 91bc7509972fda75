"""Each word's part in the label's log-odds, from one pass forward and one back."""

from collections.abc import Sequence

import numpy as np

from absa.saliency.task import Method, Task, WordScores


def explain(tasks: Sequence[Task], options: object) -> list[WordScores]:
    from absa.saliency.tokens import relevances

    found = relevances(tasks, [np.ones(len(task.seen), dtype=bool) for task in tasks])
    return [WordScores(scores, queries=2) for scores in found]


METHOD = Method(explain, lambda options, words: 3, scale="log-odds", seeded=False, together=128)
