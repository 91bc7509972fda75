"""How often the exact coefficient lies within 1.96 standard errors of the estimate."""

from collections.abc import Callable
from typing import Any

import numpy as np

from absa.models.classifier import Query, keep_all
from absa.records import Floats, Mask
from absa.saliency.estimator import estimate
from absa.saliency.kernel_shap import shapley_regression
from absa.saliency.lime import lime_regression
from absa.saliency.perturbation import Oracle
from absa.saliency.task import Task
from absa.settings.saliency import Budget
from benchmarks.subjects import minilm, sentences

_SENTENCES = 10
_SEEDS = 5
_BUDGETS = {
    "64 queries": Budget(queries=64),
    "256 queries": Budget(queries=256),
    "512 queries": Budget(queries=512),
    "precision 0.05": Budget(precision=0.05),
}


def measure() -> dict[str, Any]:
    """On sentences of 11 and 12 words, where every mask can be asked."""
    classifier = minilm().classifier
    oracles: list[tuple[Callable[[Mask], Floats], int]] = []
    for example in sentences(_SENTENCES, range(11, 13)):
        [rows] = classifier.probabilities([Query(example, keep_all(example)[None])], "mask")
        oracles.append(
            (Oracle(classifier, Task(example, rows[0]), "positions", "mask"), len(example.words))
        )
    coverage: dict[str, Any] = {}
    methods = {"lime": lambda size: lime_regression(size, 25), "kernel-shap": shapley_regression}
    for method, regression in methods.items():
        covered: dict[str, list[bool]] = {name: [] for name in _BUDGETS}
        for number, (oracle, size) in enumerate(oracles):
            random = np.random.default_rng(number)
            exact = estimate(oracle, regression(size), Budget(queries=2**size), random).coefficients
            for name, budget in [*_BUDGETS.items()] * _SEEDS:
                found = estimate(oracle, regression(size), budget, random)
                covered[name] += list(
                    abs(found.coefficients - exact) <= 1.96 * found.standard_errors
                )
        coverage[method] = {name: round(100 * np.mean(hits), 1) for name, hits in covered.items()}
    return {"sentences": _SENTENCES, "seeds": _SEEDS, "percent_covered": coverage}
