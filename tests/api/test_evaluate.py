from dataclasses import replace

import numpy as np
import pytest

import absa
from absa.evaluation.bootstrap import Bootstrap
from absa.evaluation.overlap import average_precision, token_f1
from absa.evaluation.verdicts import judge
from helpers import example, lexicon, planted

MODEL = absa.load(lexicon, labels=["NEG", "POS"])
POLAR = [
    replace(e, rationales=(tuple(i for i, w in enumerate(e.words) if w in ("great", "awful")),))
    for e in planted(60, 0)
    if e.label != "neutral"
]


def test_a_method_that_finds_the_deciding_word_beats_random_on_every_measure():
    found = absa.evaluate(MODEL, POLAR, method="occlusion")
    table = found.to_frame().set_index(["method", "measure"])
    assert found.accuracy == 100
    assert set(table.loc["occlusion"].verdict) == {"better than random"}
    assert table.loc["occlusion", "average_precision"]["mean"] == 100
    assert table.loc["occlusion", "sufficiency"]["mean"] == pytest.approx(0)
    assert found.verdicts[0] == "Comprehensiveness: occlusion beats random."
    assert "better than random" in found._repr_html_()


def test_comprehensiveness_and_sufficiency_by_hand():
    whole, rest = lexicon(["awful awful", "awful"])[:, 0]
    found = absa.evaluate(MODEL, ["awful tea awful"], method="occlusion")
    assert [s.mean for s in found.scores if s.method == "occlusion"] == pytest.approx(
        [100 * (whole - rest)] * 2
    )
    assert "no example has a human rationale" in found.notes[0]


def test_many_opinions_on_few_sentences_are_too_few():
    found = absa.evaluate(MODEL, POLAR[:5] * 10, method="occlusion")
    assert {s.verdict for s in found.scores if s.method == "occlusion"} == {
        "too few examples to tell"
    }
    assert all(score.low is None for score in found.scores)
    assert found.verdicts[0].endswith("It takes 20 different sentences, and has 5.")


@pytest.mark.parametrize("label", ["1", "neutral"])
def test_labels_are_never_guessed(label):
    examples = [example("great", label=label)]
    with pytest.raises(absa.AbsaError, match=f"--label-map {label}=LABEL"):
        absa.evaluate(lexicon, examples)
    found = absa.explain(MODEL, examples)
    assert found[0].gold_label is None
    assert "--label-map" in found.notes[0]


def test_intervals_cover_at_the_smallest_size_with_opinions_that_go_together():
    random = np.random.default_rng(0)
    series = {str(run): np.repeat(random.normal(size=20), 3) for run in range(1000)}
    bootstrap = Bootstrap(series, np.repeat(np.arange(20), 3).astype(str), seed=0)
    covered = [low < 0 < high for _, low, high in map(bootstrap.mean, series)]
    assert 0.93 < np.mean(covered) < 0.97


def test_pairing_resolves_a_small_steady_gap_and_not_a_noisy_one():
    random = np.random.default_rng(0)
    base, noise = random.random(30), np.tile([0.3, -0.3], 15)
    values = {
        "steady": base - 0.01,
        "noisy": base - 0.005 + noise,
        "bad": base + 0.1,
        "random": base,
    }
    scores, sentence = judge("sufficiency", values, list(map(str, range(30))), seed=0)
    assert [score.verdict for score in scores[:3]] == [
        "better than random",
        "no clear difference",
        "worse than random",
    ]
    assert sentence.endswith(
        "steady beats random; steady leads, but is not clearly ahead of noisy."
    )


def test_token_f1_takes_the_best_greedy_union_of_several_rationales():
    assert token_f1({1, 2, 5, 8}, [(1, 2), (5, 6), (8, 9, 10)]) == 0.75
    assert token_f1({1, 2}, [(1, 2), (5, 6)]) == 1
    assert token_f1({3, 4}, [(1, 2), (5, 6)]) == 0


def test_average_precision_counts_an_unranked_word_as_missed():
    assert average_precision((4, 0, 2), {4, 2, 9}) == pytest.approx((1 + 2 / 3) / 3)
