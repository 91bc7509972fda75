"""Every method by name, behind one function."""

from collections.abc import Callable, Sequence

from absa.models.classifier import Classifier, Query, keep_all
from absa.records import Example, Saliency
from absa.saliency import gradient, lime
from absa.saliency.random import random_scores
from absa.saliency.task import Task, WordScores
from absa.settings.saliency import SaliencySettings


def _random(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    return [WordScores(random_scores(task.example, seed), queries=1) for task in tasks]


Method = Callable[[Classifier, Sequence[Task], SaliencySettings, int], list[WordScores]]
METHODS: dict[str, Method] = {
    "random": _random,
    "gradient": gradient.explain,
    "lime": lime.explain,
}


def explain(
    classifier: Classifier,
    examples: Sequence[Example],
    method: str,
    settings: SaliencySettings,
    seed: int,
) -> list[Saliency]:
    """Scores for the label that the classifier predicts for each unmasked example."""
    if not examples:
        return []
    seen = [example.first_words(classifier.words_seen(example)) for example in examples]
    answers = classifier.probabilities(
        [Query(e, keep_all(e)[None]) for e in seen], settings.removal
    )
    tasks = [Task(example, rows[0]) for example, rows in zip(seen, answers, strict=True)]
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
        for task, found in zip(
            tasks, METHODS[method](classifier, tasks, settings, seed), strict=True
        )
    ]
