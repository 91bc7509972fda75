"""LIME: the coefficients of a weighted ridge from masks to the predicted label's probability."""

from collections.abc import Sequence

import numpy as np

from absa.base.seeding import derive_seed, generator
from absa.models.classifier import Classifier
from absa.records import Floats
from absa.saliency.estimator import estimate
from absa.saliency.perturbation import Oracle
from absa.saliency.population import Regression
from absa.saliency.task import Task, WordScores
from absa.settings.saliency import SaliencySettings

# LIME's ridge penalty and its one unmasked row do not grow with the number of samples, so what
# it converges to depends a little on that number. This is the paper's.
SAMPLES = 10_000


def kernel_weights(features: int, width: float) -> Floats:
    """The weight of a mask that hides 0, 1, ... all of the features."""
    distance = 100 * (1 - np.sqrt(1 - np.arange(features + 1) / features))
    return np.asarray(np.exp(-(distance**2) / (2 * width**2)))


def lime_regression(features: int, width: float) -> Regression:
    """What the package fits on average: one unmasked row, the rest spread evenly over sizes."""
    rows = np.array([1, *[(SAMPLES - 1) / features] * features])
    return Regression(tuple((rows * kernel_weights(features, width)).tolist()), ridge=1.0)


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    return [_explain(classifier, task, settings, seed) for task in tasks]


def _explain(
    classifier: Classifier, task: Task, settings: SaliencySettings, seed: int
) -> WordScores:
    lime = settings.lime
    oracle = Oracle(classifier, task, lime.features, settings.removal)
    identity = ("lime", seed, task.example.id)
    if lime.estimator == "package":
        # Here, because it brings in scikit-learn, which the default has no use for.
        from absa.saliency.lime_package import package_lime

        coefficients = package_lime(
            oracle, oracle.size, lime.most_queries, lime.kernel_width, derive_seed(*identity)
        )
        return WordScores(coefficients[oracle.features], oracle.queries)
    regression = lime_regression(oracle.size, lime.kernel_width)
    return oracle.word_scores(estimate(oracle, regression, lime, generator(*identity)), lime)
