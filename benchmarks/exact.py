"""Estimates beside the exact scores, on sentences so short that every mask can be asked."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from absa.records import Floats, Mask
from absa.saliency.regression.budget import Budget, Regression
from absa.saliency.regression.estimator import estimate
from absa.saliency.regression.methods import lime_regression, shapley_regression
from benchmarks.subjects import sst_sentences
from benchmarks.trained import sst_minilm

Ask = Callable[[Mask], Floats]
_SENTENCES, _WORDS, _SEEDS = 10, 11, 5
_BUDGETS = {
    "64 queries": Budget(queries=64),
    "256 queries": Budget(queries=256),
    "512 queries": Budget(queries=512),
    "precision 0.05": Budget(precision=0.05),
}


@cache
def _games() -> list[Ask]:
    """For each sentence, the predicted label's probability under any mask, from a table."""
    model, bits = sst_minilm(), 1 << np.arange(_WORDS)
    masks = np.arange(2**_WORDS)[:, None] & bits > 0
    sentences = sst_sentences(_SENTENCES, range(_WORDS, _WORDS + 1))
    tables = (model.probabilities(example, masks) for example in sentences)

    def game(table: Floats) -> Ask:
        return lambda rows: table[rows.astype(bool) @ bits, table[-1].argmax()]

    return [*map(game, tables)]


def _runs(regression: Regression) -> Iterator[tuple[Ask, Floats, int]]:
    for number, ask in enumerate(_games()):
        exact = estimate(ask, regression, Budget(queries=2**_WORDS), np.random.default_rng(0))
        yield from ((ask, exact.coefficients, _SEEDS * number + seed) for seed in range(_SEEDS))


def coverage() -> dict[str, Any]:
    """The percentage of exact scores that lie within 1.96 standard errors of the estimate."""

    def covered(regression: Regression, budget: Budget) -> float:
        hits = []
        for ask, exact, seed in _runs(regression):
            found = estimate(ask, regression, budget, np.random.default_rng(seed))
            hits.append(abs(found.coefficients - exact) <= 1.96 * found.standard_errors)
        return round(100 * float(np.mean(hits)), 1)

    methods = {"lime": lime_regression(_WORDS, 25), "kernel-shap": shapley_regression(_WORDS)}
    return {
        method: {name: covered(regression, budget) for name, budget in _BUDGETS.items()}
        for method, regression in methods.items()
    }


def shapley() -> dict[str, Any]:
    """Each library's error as a share of the exact values' size, at equal model rows."""
    runs = list(_runs(shapley_regression(_WORDS)))

    def error(library: Callable[[Ask, int, int], Floats], rows: int) -> float:
        misses = [
            np.square(library(ask, rows, seed) - exact).sum() / np.square(exact).sum()
            for ask, exact, seed in runs
        ]
        return round(float(np.sqrt(np.mean(misses))), 4)

    libraries = {"kernel-shap": _ours, "shap": _shap, "shapiq": _shapiq}
    return {name: {n: error(each, n) for n in (64, 256, 512)} for name, each in libraries.items()}


def _ours(ask: Ask, rows: int, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    return estimate(ask, shapley_regression(_WORDS), Budget(queries=rows), random).coefficients


def _shap(ask: Ask, rows: int, seed: int) -> Floats:
    import shap

    np.random.seed(seed)
    explainer = shap.KernelExplainer(ask, np.zeros((1, _WORDS)))
    # It asks about the whole and the empty text beside its samples.
    found = explainer.shap_values(np.ones(_WORDS), nsamples=rows - 2, l1_reg=False, silent=True)
    return np.asarray(found)


def _shapiq(ask: Ask, rows: int, seed: int) -> Floats:
    import shapiq

    found = shapiq.KernelSHAP(_WORDS, pairing_trick=True, random_state=seed).approximate(rows, ask)
    return np.array([found[(word,)] for word in range(_WORDS)])
