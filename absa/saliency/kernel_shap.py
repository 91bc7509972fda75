"""KernelSHAP (Lundberg and Lee 2017): Shapley values as a weighted regression on masks."""

from collections.abc import Sequence

from absa.base.seeding import generator
from absa.models.classifier import Classifier
from absa.saliency.estimator import estimate
from absa.saliency.perturbation import Oracle
from absa.saliency.population import Regression
from absa.saliency.task import Task, WordScores
from absa.settings.saliency import SaliencySettings

# In place of the kernel's infinite weight on the full and the empty text, which makes the values
# add up to the difference between the two.
_ANCHOR = 1e7


def shapley_regression(features: int) -> Regression:
    between = [(features - 1) / (hidden * (features - hidden)) for hidden in range(1, features)]
    return Regression((_ANCHOR, *between, _ANCHOR), ridge=0.0)


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    found = []
    for task in tasks:
        oracle = Oracle(classifier, task, "positions", settings.removal)
        random = generator("kernel-shap", seed, task.example.id)
        result = estimate(oracle, shapley_regression(oracle.size), settings.kernel_shap, random)
        found.append(oracle.word_scores(result, settings.kernel_shap))
    return found
