from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import absa
from absa.evaluation.limits import aopc_sizes, search_limits
from helpers import Formula, example
from scoring import as_model


def logistic(weights, scale=1.0):
    return Formula(lambda words, masks: 0.5 + scale * (1 / (1 + np.exp(-(masks @ weights))) - 0.5))


def over_all_rankings(model, text):
    count = len(text.words)
    masks = np.array(
        [
            np.array(order) < size
            for order in permutations(range(count))
            for size in aopc_sizes(count)
        ]
    )
    [whole] = model.probabilities(text, [True] * count)[:, 1]
    return [
        whole - model.probabilities(text, each)[:, 1].reshape(-1, 5).mean(axis=1)
        for each in (~masks, masks)
    ]


@given(st.lists(st.floats(-3, 3), min_size=1, max_size=6))
def test_where_words_add_up_the_limits_are_those_of_all_rankings(weights):
    model, text = as_model(logistic(weights)), example("tea " * len(weights))
    hidden, alone = over_all_rankings(model, text)
    found = search_limits(model, text, "positive")
    assert found.comprehensiveness == pytest.approx((hidden.min(), hidden.max()), abs=1e-9)
    assert found.sufficiency == pytest.approx((alone.max(), alone.min()), abs=1e-9)


def test_the_beam_finds_a_pair_that_no_single_word_gives_away():
    def positive(words, masks):
        return 0.9 - 0.1 * ~masks[:, 0] - 0.01 * ~masks[:, 1] - 0.7 * ~(masks[:, 1] | masks[:, 4])

    model, text = as_model(Formula(positive)), example("tea " * 6)
    hidden, _ = over_all_rankings(model, text)
    assert search_limits(model, text, "positive").comprehensiveness[1] == pytest.approx(
        hidden.max()
    )


def test_models_that_differ_only_in_their_range_get_the_same_figure():
    weights = np.linspace(-1, 2, 12)
    figures = [
        absa.evaluate(
            as_model(logistic(weights, scale)),
            ["tea " * 12],
            scores={"exact": [weights], "reversed": [-weights]},
            measures=["aopc_comprehensiveness", "naopc"],
        )
        .to_frame()
        .pivot(index="measure", columns="method", values="mean")
        for scale in (1, 0.25)
    ]
    wide, narrow = figures
    np.testing.assert_allclose(wide.iloc[0], 4 * narrow.iloc[0])
    np.testing.assert_allclose(wide.iloc[1:], narrow.iloc[1:], atol=1e-6)
    np.testing.assert_allclose(wide.iloc[1:, [0, 2]], [[100, 0], [0, 100]], atol=1e-6)
    assert 0 < wide.loc["naopc_comprehensiveness", "random"] < 100


def test_a_long_text_costs_queries_in_step_with_its_words():
    model = logistic(np.random.default_rng(0).normal(size=400))
    search_limits(as_model(model), example("tea " * 400), "positive")
    assert len(set(model.rows)) == len(model.rows) < 2 * 400 + 4000


def test_a_text_that_moves_nothing_has_no_value():
    model = as_model(logistic(np.zeros(3)))
    found = absa.evaluate(model, ["a b c"], method="occlusion", measures=["naopc", "sufficiency"])
    assert "no example has words that move the model: NAOPC-Com, NAOPC-Suf" in found.notes[0]
