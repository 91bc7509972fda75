"""Every method by name, behind one function."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from absa.base import progress
from absa.models.classifier import Classifier, Query, keep_all
from absa.records import Example, Saliency
from absa.saliency import attention, gradient, integrated_gradients, kernel_shap, lime, occlusion
from absa.saliency.random import random_scores
from absa.saliency.task import Task, WordScores
from absa.settings.saliency import SaliencySettings


class Method(NamedTuple):
    explain: Callable[[Classifier, Sequence[Task], SaliencySettings, int], list[WordScores]]
    # About how many rows one example costs, a backward pass counting as one more.
    cost: Callable[[SaliencySettings], int]
    # How many examples share batches.
    together: int = 128


def _random(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    return [WordScores(random_scores(task.example, seed), queries=1) for task in tasks]


METHODS = {
    "random": Method(_random, lambda _: 1),
    "gradient": Method(gradient.explain, lambda given: 1 + 2 * given.gradient.points),
    "integrated-gradients": Method(
        integrated_gradients.explain, lambda given: 3 + 2 * given.integrated_gradients.points
    ),
    "attention": Method(attention.explain, lambda _: 3),
    "occlusion": Method(occlusion.explain, lambda _: 20),
    # These two choose masks by earlier answers, where the last digit could tip a choice. They fill
    # batches on their own, so each example goes alone and its neighbours cannot change its result.
    "lime": Method(lime.explain, lambda given: given.lime.most_queries, together=1),
    "kernel-shap": Method(
        kernel_shap.explain, lambda given: given.kernel_shap.most_queries, together=1
    ),
}


def explain(
    classifier: Classifier,
    examples: Sequence[Example],
    method: str,
    settings: SaliencySettings,
    seed: int,
) -> list[Saliency]:
    """Scores for the label that the classifier predicts for each unmasked example."""
    seen = [example.first_words(len(classifier.words_seen(example))) for example in examples]
    by_length = sorted(range(len(seen)), key=lambda index: len(seen[index].words))
    step = METHODS[method].together
    records: dict[int, Saliency] = {}
    for start in range(0, len(seen), step):
        indices = by_length[start : start + step]
        found = _explain_together(classifier, [seen[i] for i in indices], method, settings, seed)
        records.update(zip(indices, found, strict=True))
        progress.report(len(records) / len(seen))
    return [records[index] for index in range(len(seen))]


def _explain_together(
    classifier: Classifier,
    examples: Sequence[Example],
    method: str,
    settings: SaliencySettings,
    seed: int,
) -> list[Saliency]:
    unmasked = [Query(example, keep_all(example)[None]) for example in examples]
    answers = classifier.probabilities(unmasked, settings.removal)
    tasks = [Task(example, rows[0]) for example, rows in zip(examples, answers, strict=True)]
    scored = METHODS[method].explain(classifier, tasks, settings, seed)
    return [
        Saliency(
            id=task.example.id,
            method=method,
            label=classifier.labels[task.label],
            probabilities=dict(zip(classifier.labels, task.probabilities.tolist(), strict=True)),
            scores=tuple(found.scores.tolist()),
            queries=found.queries,
            diagnostics=found.diagnostics,
        )
        for task, found in zip(tasks, scored, strict=True)
    ]
