import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.rationales.conditions import blanked, kept_words
from absa.rationales.ranking import rank, rationale_size
from absa.saliency.simple import random_scores
from absa.saliency.task import seed_key
from absa.settings.names import parse_condition
from absa.settings.rationale import Ranking
from absa.study.roar_train import drop_more
from helpers import example
from scoring import ranked


def kept(name, examples, texts=(), seen=None):
    condition = parse_condition(name)
    chosen = {r.example.id: r.at_length(condition.thousandths / 10) for r in texts}
    seen = {e.id: seen or range(len(e.words)) for e in examples}
    return [set(row.kept) for row in kept_words(condition, examples, chosen, seen, seed=1)]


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
    assert (
        ranked((-2, 1), ranking=Ranking(sign=sign), saliency={"method": method}).order[0] == first
    )


def test_a_text_that_was_cut_at_its_start_is_ranked_by_its_own_indices():
    text = ranked((0.2, 0.9, 0.8), "a b c d e", saliency={"first_seen": 2})
    assert (text.order, text.top(2), text.top(2, span_cost=0.1)) == ((3, 4, 2), (3, 4), (3, 4))


@given(st.integers(1, 40), st.integers(0, 100), st.integers(0, 100), st.integers(0, 99))
def test_random_masks_are_nested_and_drop_is_the_complement(words, shorter, longer, seed):
    shorter, longer = sorted([shorter, longer])
    rankings = [ranked(random_scores(words, seed, ""), ranking=Ranking(rounding="nearest"))]
    opinion = rankings[0].example
    [few] = kept(f"keep-random-{shorter}", [opinion], rankings)
    [many] = kept(f"keep-random-{longer}", [opinion], rankings)
    assert few <= many
    assert len(few) == (2 * words * shorter + 100) // 200
    assert kept(f"drop-random-{shorter}", [opinion], rankings) == [set(range(words)) - few]


def test_two_opinions_on_a_sentence_get_different_random_scores():
    first, second = (
        random_scores(3, 1, seed_key(example("a b c", aspect=n), "text")) for n in "xy"
    )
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


def test_matched_random_words_are_among_those_that_the_model_saw():
    examples = [example("a b c d e f", id=str(n), rationales=((0, 1, 5),)) for n in range(50)]
    chosen = kept("keep-random-as-human", examples, seen=range(3))
    assert {tuple(sorted(words)) for words in chosen} == {(0, 1), (0, 2), (1, 2)}


def test_a_pattern_shows_the_places_of_the_words_and_nothing_else():
    texts = [example(t, id="", sentence="", rationales=((1,),)) for t in ("so good!", "a bad egg")]
    assert kept("pattern-human", texts) == [{1}, {1}]
    assert blanked(texts[0]) == blanked(texts[1])


def test_a_recursive_step_never_brings_a_word_back():
    # Words 0 and 3 are gone, and word 5 lies past what the model reads.
    assert drop_more((1, 2, 4, 5), order=(0, 4, 3, 1, 2), total=3) == (1, 2, 5)
    assert drop_more((1, 2, 4, 5), order=(0, 4, 3, 1, 2), total=2) == (1, 2, 4, 5)
