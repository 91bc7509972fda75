import csv
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import absa
from absa.models.loading.function import masked_text
from helpers import ROOT, example, lexicon, saved_classifier

AWKWARD = [
    "Hm",
    "!!!",
    "Great 👍🏽 👨‍👩‍👧 tea",
    "so so so",
    "  The tea, the tea\n",
    "这个iPhone 15很好用，but太贵",
    "a [MASK] b [SEP] c </s> <mask>",
    '<b>"Bold"</b> <!-- it\'s --> &amp;',
    "=1+1",
]
NAMES = ["negative", "positive"]


@pytest.fixture(scope="module", params=["bert", "distilbert", "roberta", "xlm-roberta", "function"])
def model(request, tmp_path_factory):
    if request.param == "function":
        return absa.load(lexicon)
    return absa.load(saved_classifier(tmp_path_factory.mktemp("model"), request.param))


def test_awkward_texts_get_a_score_a_word_at_offsets_in_the_text_itself(model):
    found = absa.explain(model, AWKWARD, aspect="tea", queries=32)
    for text, each in zip(AWKWARD, found, strict=True):
        assert each.text == text
        assert tuple(text[start:end] for start, end in each.offsets) == each.words
        assert "".join(each.words) == "".join(text.split())
        assert len(each.scores) == len(each.words)
        assert np.isfinite(each.scores).all()
        assert each.rationale
        assert not each.truncated


def test_a_text_gets_the_same_answer_twice_and_wherever_it_stands(model):
    text = "The tea was great but the very long wait was awful"
    [alone] = absa.explain(model, text, queries=32)
    assert absa.explain(model, ["Hm", text], queries=32)[1].scores == alone.scores
    assert absa.explain(model, text, queries=32, seed=1)[0].scores != alone.scores


def test_words_past_the_models_limit_are_flagged_and_not_scored(model):
    found = absa.explain(model, "tea " * 699 + "great", queries=8)
    [each] = found
    seen = sum(score is not None for score in each.scores)
    assert len(each.scores) == len(each.words) == 700
    assert each.truncated == (seen < 700) == (model.name != "lexicon")
    assert None not in each.scores[:seen]
    assert max(each.rationale) < seen
    assert any("never saw" in note for note in found.notes) == each.truncated
    assert any("Raise --queries" in note for note in found.notes)


def test_the_question_and_the_label_names_can_be_set(tmp_path):
    folder = saved_classifier(tmp_path)

    def answer(aspect, **options):
        return absa.explain(absa.load(folder, **options), "Cold", aspect=aspect)[0].probabilities

    assert answer("tea", question="How is the {aspect}?") == answer("How is the tea?")
    assert answer("tea", question="") == answer(None) != answer("tea")
    assert answer("tea", question_first=True) != answer("tea")
    assert list(answer("tea", labels=["bad", "good"])) == ["bad", "good"]
    with pytest.raises(absa.AbsaError, match="has 2: NEGATIVE, POSITIVE"):
        absa.load(folder, labels=["a", "b", "c"])


def test_a_function_gets_the_aspect_unchanged_and_its_own_mask_token():
    seen = []

    def function(texts, aspects):
        seen.extend(zip(texts, aspects, strict=True))
        return lexicon(texts)

    [found] = absa.explain(
        absa.load(function, labels=NAMES, mask_token="_"), "tea,awful", aspect="tea"
    )
    assert (found.label, found.rationale) == ("negative", (2,))
    assert {aspect for _, aspect in seen} == {"tea"}
    assert {("tea,awful", "tea"), ("tea _ awful", "tea"), ("_ ,awful", "tea")} <= set(seen)


@given(st.text("ab 好,.\n", min_size=1).filter(str.strip), st.randoms())
def test_deleting_words_leaves_exactly_the_others(text, random):
    whole = example(text)
    keep = np.array([random.random() < 0.6 for _ in whole.words])
    assert masked_text(whole, np.ones_like(keep), None) == text
    assert list(example(masked_text(whole, keep, None)).words) == list(np.array(whole.words)[keep])


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda texts: [[2.0, -1.0]] * len(texts), "softmax"),
        (lambda texts: [[np.nan, 1.0]] * len(texts), "between 0 and 1"),
        (lambda texts: [0.5] * len(texts), r"shape \(1, 2\), not \(1,\)"),
        (lambda texts: [{"label": "good"}] * len(texts), "a row of probabilities"),
    ],
)
def test_a_function_that_does_not_give_probabilities_is_told_so(function, message):
    with pytest.raises(absa.AbsaError, match=message):
        absa.explain(function, "tea")


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["fine", " "], {}, "text 2: the text is empty"),
        (["fine", float("nan")], {}, "text 2 is nan"),
        ([], {}, "no text"),
        (pd.DataFrame({"text": ["fine"]}), {}, "one column"),
        ("fine", {"method": "lim"}, "Did you mean 'lime'"),
        ("fine", {"method": "gradient"}, "gives only probabilities"),
        ("fine", {"queries": 0}, "queries: .* 8"),
        ("fine", {"removal": "mask"}, "no mask token"),
    ],
)
def test_a_mistake_is_named(texts, options, message):
    with pytest.raises(absa.AbsaError, match=message):
        absa.explain(lexicon, texts, **options)


def test_asw_raises_the_aspect_beside_its_opinion():
    lime, raised = absa.explain(
        lexicon, "Sadly the soup was awful today.", method=["lime", "lime+asw"]
    )
    assert abs(lime.scores[2]) < 0.1 * lime.scores[4]
    assert [raised.words[index] for index in raised.rationale] == ["soup", "awful"]


def test_asw_never_learns_the_rationales_of_the_texts_that_it_explains():
    examples = absa.read(ROOT / "data/corpus/laptop-test.csv")[:8]
    with pytest.raises(absa.AbsaError, match="no sentence to learn from"):
        absa.explain(lexicon, examples, method="random+asw", asw_train=examples)


def test_results_become_frames_and_notebook_output():
    found = absa.explain(
        lexicon, pd.Series(["<b>tea</b> great", "awful"]), method=["lime", "random"]
    )
    assert list(found.to_frame().method) == ["lime", "random"] * 2
    words = found.to_frame(by_word=True).query("method == 'lime' and id == '1'")
    assert words.loc[words.score.idxmax()].word == "great"
    for shown in (found, found[:2], found[0]):
        assert "&lt;" in shown._repr_html_()
        assert "<b>tea" not in shown._repr_html_()
    assert found._repr_html_().count("<article") == 2


def test_eraser_spans_exclude_their_end(tmp_path):
    found = absa.explain(absa.load(lexicon, labels=NAMES), "great great tea great", length=75)
    found.to_eraser(tmp_path / "a.jsonl")
    row = json.loads((tmp_path / "a.jsonl").read_text())
    [rationale] = row["rationales"]
    assert (row["annotation_id"], row["classification"]) == ("1", "positive")
    assert rationale["soft_rationale_predictions"] == list(found[0].scores)
    assert rationale["hard_rationale_predictions"] == [
        {"start_token": 0, "end_token": 2},
        {"start_token": 3, "end_token": 4},
    ]


def test_no_text_becomes_a_formula_in_a_sheet(tmp_path):
    texts = ["=1+1", "@SUM(1)", "#N/A", "bell\x07 _x0041_ 好"]
    found = absa.explain(lexicon, texts, method="random")
    found.to_sheet(tmp_path / "a.xlsx")
    assert {cell.data_type for cell in load_workbook(tmp_path / "a.xlsx").active["B"]} == {"s"}
    read_back = absa.read(tmp_path / "a.xlsx")
    assert [each.text for each in read_back][:3] == texts[:3]
    found.to_sheet(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["'=1+1", "'@SUM(1)", *texts[2:]]


def graded(texts):
    odds = [
        sum({"superb": 2, "good": 1.5, "fine": 0.3}.get(w, 0) for w in t.split()) for t in texts
    ]
    return [[1 - (0.45 + each / 8), 0.45 + each / 8] for each in odds]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "good superb"),
        ({"selector": "threshold:0.1"}, "good fine superb"),
        ({"selector": "elbow"}, "good superb"),
        ({"selector": "sufficient:0"}, "superb"),
        ({"length": 10}, "superb"),
        ({"span_cost": 0.7}, "fine superb"),
    ],
)
def test_the_selector_says_how_many_words(options, words):
    model = absa.load(graded, labels=["negative", "positive"])
    [found] = absa.explain(model, "good tea and a fine superb view", method="occlusion", **options)
    assert " ".join(found.words[word] for word in found.rationale) == words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"selector": "elbo"}, "Did you mean 'elbow'"),
        ({"selector": "fitted"}, "a study's file"),
        ({"selector": "threshold:half"}, "must be a number"),
        ({"selector": "threshold:2"}, "at most 1"),
        ({"selector": "elbow", "length": 10}, "a length or a selector"),
        ({"selector": "missing.json"}, "cannot be read"),
    ],
)
def test_a_wrong_selector_is_named(options, message):
    with pytest.raises(absa.AbsaError, match=message):
        absa.explain(graded, "good tea", **options)
