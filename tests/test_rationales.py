import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.rationales.conditions import kept_words
from absa.rationales.selection import rank, ranking, rationale_size
from absa.records import Saliency
from absa.saliency.random import random_scores
from absa.settings.names import parse_condition
from absa.settings.rationale import RationaleSettings
from helpers import example


def kept(name, examples, rankings=None):
    return [
        set(row.kept) for row in kept_words(parse_condition(name), examples, rankings, "nearest")
    ]


@pytest.mark.parametrize(
    ("words", "nearest", "up"),
    [
        (1, [0, 1, 1], 1),
        (2, [1, 1, 2], 1),
        (6, [2, 3, 5], 2),
        (7, [2, 4, 5], 2),
        (10, [3, 5, 8], 3),
    ],
)
def test_rationale_sizes(words, nearest, up):
    assert rationale_size(words, np.array([250, 500, 750]), "nearest").tolist() == nearest
    assert rationale_size(words, 201, "up") == up


def test_ties():
    assert rank([1, 2, 2, 1], "later", "id") == (2, 1, 3, 0)
    assert rank([1, 2, 2, 1], "earlier", "id") == (1, 2, 0, 3)
    orders = {rank([1, 2, 2, 1], "random", str(name)) for name in range(40)}
    assert orders == {(1, 2, 0, 3), (2, 1, 0, 3), (1, 2, 3, 0), (2, 1, 3, 0)}


@pytest.mark.parametrize(
    ("method", "sign", "first"),
    [("lime", "absolute", 0), ("lime", "signed", 1), ("lime+asw", "absolute", 1)],
)
def test_sign(method, sign, first):
    record = Saliency(id="", method=method, label="", probabilities={}, scores=(-2, 1), queries=1)
    assert ranking(record, RationaleSettings(sign=sign))[0] == first


@given(st.integers(1, 40), st.integers(0, 100), st.integers(0, 100), st.integers(0, 99))
def test_random_masks_are_nested_and_drop_is_the_complement(words, shorter, longer, seed):
    shorter, longer = sorted([shorter, longer])
    opinion = example("word " * words)
    rankings = {opinion.id: rank(random_scores(opinion, seed), "later", opinion.id)}
    [few] = kept(f"keep-random-{shorter}", [opinion], rankings)
    [many] = kept(f"keep-random-{longer}", [opinion], rankings)
    assert few <= many
    assert len(few) == (2 * words * shorter + 100) // 200
    assert kept(f"drop-random-{shorter}", [opinion], rankings) == [set(range(words)) - few]


def test_two_opinions_on_a_sentence_get_different_random_scores():
    first, second = (random_scores(example("a b c", id=name), seed=1) for name in "xy")
    assert not np.allclose(first, second)


def test_conditions_without_a_method():
    examples = [
        example("good tea bad cake", id="1", sentence="a", rationales=((0,),)),
        example("good tea bad cake", id="2", sentence="a", rationales=((2,),)),
        example("good tea bad cake", id="3", sentence="b", rationales=((),)),
    ]
    everything = {0, 1, 2, 3}
    assert kept("full", examples) == [everything] * 3
    assert kept("none", examples) == [set()] * 3
    assert kept("keep-human", examples) == [{0}, {2}, set()]
    assert kept("drop-human", examples) == [{1, 2, 3}, {0, 1, 3}, everything]
    assert kept("keep-union", examples) == [{0, 2}, {0, 2}, set()]
    assert kept("drop-union", examples) == [{1, 3}, {1, 3}, everything]
