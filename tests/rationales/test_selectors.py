from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.base.storage import read_record, write_record
from absa.evaluation.agreement import Agreement, f_score, weighted_counts
from absa.rationales.selector import SELECTORS, Selector, SelectorSettings
from absa.rationales.spans import BestWordSets, spans
from absa.rationales.word_model import best_size
from absa.settings.rationale import Ranking
from absa.study.cross_fitting import cross_fit
from helpers import Formula
from scoring import as_model, ranked

SCORES = st.lists(st.floats(-1, 1).map(lambda x: round(x, 3)), min_size=1, max_size=9)


def selector(kind, **settings):
    return SelectorSettings(kind=kind, **settings).selector(Ranking())


def choose(selector, text, model=None):
    return selector.choose([text], model)[0]


@pytest.mark.parametrize(
    ("kind", "value", "scores", "chosen"),
    [
        ("threshold", 0.5, [0.1, 0.8, -0.9, 0.4, 0.39], (1, 3)),
        ("threshold", 1.0, [0.3, 0.1, 0.3], (0, 2)),
        ("threshold", 0.5, [-0.3, -0.1], ()),
        ("threshold", 0.5, [0, 0, 0], ()),
        ("elbow", None, [0.9, 0.02, 1.0, 0.1, 0.8, 0, 0.05], (0, 2, 4)),
        ("elbow", None, [0.5], (0,)),
        ("fixed", 50, [0.1, 0.4, 0.3, 0.2], (1, 2)),
    ],
)
def test_rules(kind, value, scores, chosen):
    assert choose(selector(kind, value=value), ranked(scores)) == chosen


@given(SCORES, st.sampled_from(["threshold", "elbow"]), st.sampled_from([0.25, 64]))
def test_a_rule_takes_a_top_of_the_ranking_whatever_the_scale(scores, kind, scale):
    chosen = choose(selector(kind), ranked(scores))
    assert bool(chosen) == (max(scores) > 0)
    assert set(chosen) == set(ranked(scores).order[: len(chosen)])
    assert choose(selector(kind), ranked([scale * score for score in scores])) == chosen


@pytest.mark.parametrize(
    "kind", [k for k, rule in SELECTORS.items() if k != "fixed" and not rule.learns]
)
def test_no_word_is_chosen_if_none_has_a_clear_effect(kind):
    model = as_model(Formula(lambda words, masks: np.full(len(masks), 0.9)))
    assert choose(selector(kind), ranked([1e-9, 3e-9], saliency={"unclear": (0, 1)}), model) == ()
    assert choose(selector(kind), ranked([0.1, 0.3]), model) == (1,)


def test_a_clear_word_is_chosen_over_a_larger_one_that_is_within_its_error():
    assert choose(selector("threshold"), ranked([0.9, 0.2], saliency={"unclear": (0,)})) == (1,)


@given(SCORES, st.floats(0, 2))
def test_the_spans_are_the_best_of_all_sets_of_their_size(gains, cost):
    def total(words):
        return sum(gains[word] for word in words) - cost * len(spans(words))

    solved = BestWordSets(np.array(gains), cost, len(gains))
    for size in range(len(gains) + 1):
        best = max(map(total, combinations(range(len(gains)), size)))
        assert len(set(solved.best(size))) == size
        assert total(solved.best(size)) == pytest.approx(best)


def test_a_span_cost_closes_a_gap_and_keeps_the_length():
    text = ranked([0.9, 0.5, 1.0, 0, 0, 0.6])
    assert choose(selector("threshold", value=0.55), text) == (0, 2, 5)
    assert choose(selector("threshold", value=0.55, span_cost=0.2), text) == (0, 1, 2)


@pytest.mark.parametrize(("share", "chosen"), [(0, (0, 2)), (0.9, (0, 1, 2)), (1, (0, 1, 2, 3))])
def test_the_shortest_top_that_keeps_the_prediction(share, chosen):
    classifier = Formula(lambda words, masks: masks @ [0.3, 0.2, 0.35, 0.05])
    text = ranked([0.3, 0.2, 0.35, 0.05])
    found = selector("sufficient", value=share).choose([text], as_model(classifier))
    assert found == [chosen]
    assert len(classifier.rows) == min(len(chosen), 3)


def test_a_fitted_size_goes_past_a_poor_word_only_for_a_good_one():
    assert best_size(np.array([0.9, 0.2, np.nan, 0.8, 0.1]), cut=0.35) == 4
    assert best_size(np.array([0.9, 0.0, np.nan, 0.6, 0.1]), cut=0.35) == 1
    assert best_size(np.array([np.nan, np.nan]), cut=0.35) == 1


def marked_texts(count, seed):
    """People mark the words that score over 0.7 of the highest."""
    random = np.random.default_rng(seed)
    for number in range(count):
        marked = random.uniform(0.7, 1, random.integers(0, 3))
        scores = random.permutation([1, *marked, *random.uniform(0, 0.65, 7)])
        words = [f"w{seed}x{number}x{n}" for n in range(len(scores))]
        human = tuple(np.flatnonzero(scores >= 0.7).tolist())
        yield ranked(scores.tolist(), " ".join(words), rationales=(human,))


@pytest.mark.parametrize("given", [selector("fitted"), selector("threshold", tune=True)])
def test_fitting_finds_the_rule_that_people_follow_and_is_stored_whole(given, tmp_path):
    training = list(marked_texts(120, 0))
    fitted = cross_fit(given, training, [each.example for each in training], ()).whole
    unseen = list(marked_texts(50, 1))
    counts = [weighted_counts(r.example, choose(fitted, r), ()) for r in unseen]
    assert f_score(np.sum(counts, axis=0)) > 0.88
    write_record(tmp_path / "selector.json", fitted)
    assert read_record(tmp_path / "selector.json", Selector) == fitted


def test_a_training_item_gets_a_selector_that_never_saw_its_sentence():
    training = list(marked_texts(30, 0))
    train = [each.example for each in training]
    fitted = cross_fit(selector("fitted"), training[:20], train, ())
    for each in train:
        assert each.words[0] in fitted.whole.word_model.rates
        assert each.words[0] not in fitted.for_training_item(each).word_model.rates


@given(SCORES, st.data())
def test_counts_for_any_words_agree_with_those_for_a_ranking(scores, data):
    human = data.draw(st.sets(st.integers(0, len(scores) - 1)))
    text = ranked(
        scores, " ".join(("the tea is hot " * 3).split()[: len(scores)]), rationales=((*human,),)
    )
    size = data.draw(st.integers(0, len(scores)))
    by_ranking = Agreement([text.example], [text.order], {"the"}).at_sizes([size])
    counts = weighted_counts(text.example, text.top(size), {"the"})
    assert f_score(np.array(counts)) == pytest.approx(by_ranking)
