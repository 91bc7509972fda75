"""Occlusion: how far the probability falls when one word alone is hidden."""

from collections.abc import Sequence

import numpy as np

from absa.models.classifier import Classifier, Query
from absa.saliency.task import Task, WordScores
from absa.settings.saliency import SaliencySettings


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    queries = [Query(task.example, ~np.eye(len(task.example.words), dtype=bool)) for task in tasks]
    return [
        WordScores(task.probabilities[task.label] - rows[:, task.label], queries=1 + len(rows))
        for task, rows in zip(
            tasks, classifier.probabilities(queries, settings.removal), strict=True
        )
    ]
