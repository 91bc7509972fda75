from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.rationales.conditions import blanked, kept_words
from absa.rationales.selection import rank, ranking, rationale_size, top_words
from absa.records import Saliency
from absa.saliency.random import random_scores
from absa.settings.names import parse_condition
from absa.settings.rationale import RationaleSettings
from absa.study.controls import is_rival, trapezoid_weights
from absa.study.recursion import drop_more
from helpers import example


def kept(name, examples, rankings=None):
    condition = parse_condition(name)
    chosen = {
        n: top_words(r, condition.thousandths, "nearest") for n, r in (rankings or {}).items()
    }
    return [set(row.kept) for row in kept_words(condition, examples, chosen, seed=1)]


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


def test_matched_random_words_are_as_many_but_fall_anywhere():
    examples = [
        example("a b c d e f", id=str(n), rationales=(tuple(range(n % 5)),)) for n in range(300)
    ]
    chosen = kept("keep-random-as-human", examples)
    assert [len(words) for words in chosen] == [len(each.human) for each in examples]
    assert all(75 < sum(word in words for words in chosen) < 125 for word in range(6))
    assert kept("drop-random-as-human", examples) == [set(range(6)) - words for words in chosen]


def test_a_pattern_shows_the_places_of_the_words_and_nothing_else():
    texts = [example(t, id="", sentence="", rationales=((1,),)) for t in ("so good!", "a bad egg")]
    assert kept("pattern-human", texts) == [{1}, {1}]
    assert blanked(texts[0]) == blanked(texts[1])


def test_a_recursive_step_never_brings_a_word_back():
    # Words 0 and 3 are gone, and word 5 lies past what the model reads.
    assert drop_more((1, 2, 4, 5), order=(0, 4, 3, 1, 2), total=3) == (1, 2, 5)
    assert drop_more((1, 2, 4, 5), order=(0, 4, 3, 1, 2), total=2) == (1, 2, 4, 5)


@given(st.dictionaries(st.integers(1, 999), st.floats(-50, 50), min_size=1, max_size=5))
def test_the_area_is_that_of_the_trapezoids(heights):
    lengths = sorted(heights)
    values = [heights[length] for length in lengths]
    area = np.trapezoid([0, *values, 0], [0, *lengths, 1000]) / 1000
    assert np.dot(trapezoid_weights(lengths), values) == pytest.approx(area, abs=1e-9)


def test_rivals_differ_in_one_thing_and_are_paired_once():
    names = [
        "full", "none", "keep-human", "drop-human", "pattern-human", "keep-random-as-human",
        "keep-random-25", "keep-gradient-25", "keep-lime-25", "keep-lime-50", "drop-lime-25",
        "keep-lime+asw-25", "keep-random+asw-25", "keep-lime-half", "keep-gradient-half",
        "keep-random-as-lime-half", "pattern-lime-25", "pattern-gradient-25", "keep-random-half",
    ]  # fmt: skip
    pairs = permutations(map(parse_condition, names), 2)
    assert [(one.name, other.name) for one, other in pairs if is_rival(one, other)] == [
        ("keep-human", "full"),
        ("keep-lime-25", "keep-gradient-25"),
        ("keep-lime+asw-25", "keep-lime-25"),
        ("keep-lime-half", "keep-gradient-half"),
    ]
