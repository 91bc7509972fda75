import math
import tracemalloc
from itertools import permutations, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from absa.saliency.methods import SaliencySettings
from absa.saliency.regression import budget, estimator, surrogate
from absa.saliency.regression.estimator import chance_scale
from absa.saliency.regression.methods import kernel_weights, lime_regression
from absa.saliency.regression.population import Population
from helpers import Formula, example
from scoring import explain


def network(words, masks):
    """A fixed small network: saturating, with interactions, and a few words that matter most."""
    random = np.random.default_rng(len(words))
    strength = 3 / (1 + random.permutation(len(words)))
    hidden = np.tanh((masks - 0.6) * strength @ random.normal(size=(len(words), 6)))
    return 1 / (1 + np.exp(-hidden @ random.normal(size=6) * 1.5))


def run(method, words, seed=0, model=None, **settings):
    given = SaliencySettings.model_validate({method.replace("-", "_"): settings})
    text = example(" ".join(f"w{i}" for i in range(words)))
    [record] = explain(model or Formula(network), [text], method, given, seed)
    return record


def test_kernel_weights():
    assert kernel_weights(4, 25)[[1, 2, 4]] == pytest.approx(
        [0.866240, 0.503440, 0.000335], abs=1e-6
    )


@pytest.mark.parametrize("words", [1, 2, 3, 7])
def test_a_short_text_is_enumerated_and_is_what_the_package_gives_on_average(words):
    exact = run("lime", words)
    assert exact.queries == 2**words
    assert exact.diagnostics["standard_errors"] == [0] * words
    runs = [
        run("lime", words, seed, estimator="package", queries=10_000).scores for seed in range(4)
    ]
    np.testing.assert_allclose(exact.scores, np.mean(runs, axis=0), atol=0.006)


def test_enumeration_is_the_ridge_with_each_masks_expected_weight():
    masks = np.array(list(product([True, False], repeat=6)))
    hidden = 6 - masks.sum(axis=1)
    rows = np.array([9999 / 6 / math.comb(6, k) if k else 1 for k in hidden])
    design = np.column_stack([masks, np.ones(64)])
    weighted = design.T * rows * kernel_weights(6, 25)[hidden]
    ridge = np.linalg.solve(
        weighted @ design + np.diag([1] * 6 + [0]), weighted @ network(range(6), masks)
    )
    record = run("lime", 6)
    sign = 1 if record.label == "positive" else -1
    np.testing.assert_allclose(record.scores, sign * ridge[:6], atol=1e-10)


def test_a_long_text_agrees_with_the_package():
    ours = np.array(run("lime", 24, queries=700).scores)
    package = np.array(run("lime", 24, estimator="package", queries=30_000).scores)
    assert np.linalg.norm(ours - package) < 0.06 * np.linalg.norm(package)


@pytest.mark.parametrize("method", ["lime", "kernel-shap"])
def test_errors_fall_with_queries_and_standard_errors_cover_them(method):
    exact = np.array(run(method, 13, queries=2**13).scores)
    errors = {}
    for queries in (128, 512):
        records = [run(method, 13, seed, queries=queries) for seed in range(12)]
        misses = np.array([record.scores for record in records]) - exact
        reported = np.array([record.diagnostics["standard_errors"] for record in records])
        assert np.mean(abs(misses) <= 1.96 * reported) >= 0.9
        assert np.linalg.norm(reported) <= 2 * np.linalg.norm(misses)
        errors[queries] = np.linalg.norm(misses)
    # Plain sampling would only halve it.
    assert errors[512] < errors[128] / 3


def test_a_precision_takes_the_queries_that_it_needs_up_to_the_limit():
    exact = np.array(run("lime", 13, queries=2**13).scores)
    rough, fine = run("lime", 13, precision=0.1), run("lime", 13, precision=0.02)
    assert rough.queries < fine.queries < 2048
    assert fine.diagnostics["precision_reached"]
    assert np.linalg.norm(fine.scores - exact) < 0.03 * np.linalg.norm(exact)
    limited = run("lime", 13, precision=0.002, queries=100)
    assert (limited.queries, limited.diagnostics["precision_reached"]) == (100, False)


@pytest.mark.parametrize("method", ["lime", "kernel-shap"])
@pytest.mark.parametrize(("words", "queries"), [(4, 15), (9, 8), (9, 511), (20, 300), (300, 64)])
def test_the_budget_is_spent_exactly_and_on_distinct_masks(method, words, queries):
    model = Formula(network)
    record = run(method, words, model=model, queries=queries)
    assert len(model.rows) == len(set(model.rows)) == record.queries == queries
    assert np.isfinite(record.scores).all()


@pytest.mark.parametrize("constant", [0.0, 0.7, 1.0])
def test_a_model_that_ignores_the_text(constant):
    model = Formula(lambda words, masks: np.full(len(masks), constant))
    record = run("lime", 20, model=model, precision=0.05)
    assert record.scores == pytest.approx([0] * 20, abs=1e-9)
    assert record.queries < 100


def test_without_a_budget_a_text_gets_queries_until_it_is_sure_or_reaches_the_cap(monkeypatch):
    monkeypatch.setattr(budget, "MOST_QUERIES", 1000)
    easy, hard = run("lime", 14), run("lime", 60, model=Formula(crowded))
    assert (easy.queries, easy.diagnostics["precision_reached"]) == (512, True)
    assert (hard.queries, hard.diagnostics["precision_reached"]) == (1000, False)


def crowded(words, masks):
    """Many weak words, which only matter in pairs."""
    return 0.5 + 0.45 * np.sin((masks[:, :30] ^ masks[:, 30:60]).sum(axis=1) / 3 + masks[:, 0] / 3)


def test_too_few_queries_are_shown_as_noise():
    rough = run("lime", 150, model=Formula(crowded), queries=32)
    assert rough.mostly_noise
    assert len(rough.unclear) > 140


@pytest.mark.parametrize("method", ["lime", "kernel-shap"])
def test_a_very_long_text_needs_no_matrix_of_words_by_words(method):
    words, weights = 6000, {17: 0.3, 4000: -0.15}
    model = Formula(lambda _, masks: 0.55 + masks[:, list(weights)] @ list(weights.values()))
    tracemalloc.start()
    record = run(method, words, model=model, queries=256)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < words**2 * 8 / 4
    assert [record.scores[word] for word in weights] == pytest.approx([*weights.values()], abs=0.01)
    assert set(range(words)) - set(record.unclear) == set(weights)


def test_both_ways_of_fitting_estimate_the_same_regression(monkeypatch):
    usual = np.array(run("lime", 40, queries=2000).scores)
    monkeypatch.setattr(estimator, "_MOST_FEATURES", 10)
    record = run("lime", 40, queries=4000)
    misses = abs(record.scores - usual)
    assert np.linalg.norm(misses) < 0.2 * np.linalg.norm(usual)
    assert np.mean(misses <= 2.5 * np.array(record.diagnostics["standard_errors"])) >= 0.9


def test_a_model_with_hard_answers():
    model = Formula(lambda words, masks: (masks[:, 3] & masks[:, 8]).astype(float))
    scores = np.array(run("kernel-shap", 15, model=model).scores)
    np.testing.assert_allclose(scores, 0.5 * np.isin(np.arange(15), [3, 8]), atol=0.01)


def test_kernel_shap_gives_shapley_values():
    gains = np.zeros(5)
    for order in permutations(range(5)):
        masks = np.argsort(order) < np.arange(6)[:, None]
        gains[list(order)] += np.diff(network(range(5), masks)) / 120
    record = run("kernel-shap", 5)
    np.testing.assert_allclose(
        record.scores, gains if record.label == "positive" else -gains, atol=1e-6
    )


def test_estimated_shapley_values_still_add_up():
    record = run("kernel-shap", 25, queries=100)
    empty, full = network(range(25), np.array([[False] * 25, [True] * 25]))
    assert abs(sum(record.scores)) == pytest.approx(abs(full - empty), abs=1e-5)


@pytest.mark.parametrize(("features", "width"), [(12, 25), (30, 25), (30, 1)])
def test_a_population_has_distinct_masks_that_carry_each_sizes_weight(features, width):
    regression = lime_regression(features, width)
    population = Population(regression, 3000)
    masks = population.masks.numpy()
    assert 3000 <= len(np.unique(masks, axis=0)) == len(masks) <= 3000 + features
    assert masks[0].all()
    mass = np.bincount(features - masks.sum(axis=1), population.weights.numpy())
    np.testing.assert_allclose(mass, regression.mass)


@given(st.lists(st.floats(1e-3, 1e3), min_size=1, max_size=30), st.data())
def test_chances_sum_to_the_number_drawn(priorities, data):
    count = data.draw(st.integers(1, len(priorities)))
    priority = torch.tensor(priorities, dtype=torch.float64)
    assert (priority * chance_scale(priority, count)).clamp(max=1).sum() == pytest.approx(count)


def known(count):
    masks = np.unique(np.random.default_rng(0).random((count, 12)) < 0.6, axis=0)
    return torch.tensor(masks).double(), torch.tensor(network(range(12), masks)).logit()


def test_the_likelihoods_gradient_equals_autograds():
    masks, values = known(40)
    logs = torch.linspace(-3, -1, 12, dtype=torch.float64, requires_grad=True)
    distance = (masks[:, None] - masks).abs() @ logs.exp()
    kernel = 1 / (1 + distance) + 1 + 1e-4 * torch.eye(len(masks), dtype=torch.float64)
    loss = (len(masks) * (values @ kernel.inverse() @ values).log() + kernel.logdet()) / 2
    found = surrogate.likelihood_gradient(masks, values, logs.detach())
    torch.testing.assert_close(found, torch.autograd.grad(loss, logs)[0])


def test_a_surrogate_in_parts_still_passes_through_every_known_value(monkeypatch):
    monkeypatch.setattr(surrogate, "_MOST_MASKS", 100)
    masks, values = known(600)
    fitted = surrogate.fit_surrogate(masks, values, torch.full((12,), 0.1).double())
    torch.testing.assert_close(fitted.predict(masks), values, atol=0.05, rtol=0)
    assert 0.05 < (fitted.left_out - values).std() < values.std() / 2
