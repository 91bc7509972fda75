"""How often the exact coefficient lies within 1.96 standard errors of the estimate."""

from collections.abc import Callable
from typing import Any

import numpy as np

from absa.models.classifier import Classifier, Query, keep_all
from absa.records import Floats, Mask
from absa.saliency.kernel_shap import shapley_regression
from absa.saliency.lime import lime_regression
from absa.saliency.methods import SaliencySettings
from absa.saliency.regression.budget import Budget
from absa.saliency.regression.estimator import estimate
from absa.saliency.regression.oracle import Oracle
from absa.saliency.task import Task
from benchmarks.subjects import minilm, scores_of, sentences

_SENTENCES = 10
_SEEDS = 5
_PRECISION = 0.06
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
        task = Task(
            classifier=classifier,
            removal="mask",
            example=example,
            seen=range(len(example.words)),
            probabilities=rows[0],
            label=int(rows[0].argmax()),
            seed=(0, example.id),
        )
        oracles.append((Oracle(task), len(example.words)))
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
    return {
        "sentences": _SENTENCES,
        "seeds": _SEEDS,
        "percent_covered": coverage,
        "long_sentences": _precision_on_long_sentences(classifier),
    }


def _precision_on_long_sentences(classifier: Classifier) -> dict[str, Any]:
    """Two runs differ by √2 times the error of each, which checks the error that they report."""
    examples = sentences(_SENTENCES, range(20, 45))
    settings = SaliencySettings.model_validate({"lime": {"precision": _PRECISION}})
    first, second = (scores_of(classifier, examples, "lime", settings, seed) for seed in (0, 1))
    errors = [
        np.linalg.norm(np.subtract(a.scores, b.scores)) / np.linalg.norm(a.scores) / np.sqrt(2)
        for a, b in zip(first, second, strict=True)
    ]
    reached = [record.diagnostics["precision_reached"] for record in first + second]
    return {
        "precision": _PRECISION,
        "error": round(float(np.sqrt(np.mean(np.square(errors)))), 3),
        "percent_reached": 100 * np.mean(reached),
        "queries": round(np.mean([record.queries for record in first + second])),
    }
