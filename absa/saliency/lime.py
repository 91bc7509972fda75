"""LIME: the coefficients of a weighted ridge from masks to the predicted label's probability."""

from collections.abc import Sequence

from absa.base import progress
from absa.base.seeding import derive_seed
from absa.models.classifier import Classifier
from absa.saliency.lime_package import package_lime
from absa.saliency.perturbation import Oracle, consult, word_features
from absa.saliency.task import Task, WordScores
from absa.settings.saliency import SaliencySettings


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    found = []
    for task in tasks:
        oracle = Oracle(task, word_features(task.example.words, settings.lime.features))
        found.append(_by_package(classifier, oracle, settings, seed))
        progress.report(len(found) / len(tasks))
    return found


def _by_package(
    classifier: Classifier, oracle: Oracle, settings: SaliencySettings, seed: int
) -> WordScores:
    coefficients = package_lime(
        lambda masks: consult(classifier, [(oracle, masks)], settings.removal)[0],
        oracle.size,
        settings.lime.queries,
        settings.lime.kernel_width,
        derive_seed("lime", seed, oracle.task.example.id),
    )
    return WordScores(coefficients[oracle.features], oracle.queries)
