"""The model that comes with the package, and the opinions that it finds."""

import json

import pandas as pd
import pytest

import absa
from absa.asw.opinions import opinion_places
from absa.base.folders import REVIEWS_FOLDER
from absa.cli.main import main
from absa.data.checks import new_example

MIXED = "Great service, terrible food."
REVIEWS = [
    MIXED,
    "We went there on Tuesday.",
    "Highly recommended!",
    "The flavor is awful. <script>alert(1)</script> The price is fair.",
    "I love the flavour.",
    "The flavors are wonderful.",
    "这家餐厅很好",
]


@pytest.fixture(scope="module")
def found():
    with pytest.warns(UserWarning, match="1 of 7 reviews"):
        return absa.opinions(REVIEWS)


def test_each_opinion_has_its_own_label_and_word(found):
    frame = found.to_frame().query("id == '1'")
    assert frame[["target", "start", "end", "label", "evidence"]].to_numpy().tolist() == [
        ["service", 6, 13, "positive", "Great"],
        ["food", 24, 28, "negative", "terrible"],
    ]


def test_no_opinion_gives_no_row_and_no_target_is_kept(found):
    assert "2" not in {each.id for each in found}
    [praise] = [each for each in found if each.id == "3"]
    assert (praise.target, praise.start, praise.label) == (None, None, "positive")
    assert (found.reviews, [each.id for each in found.failures]) == (6, ["7"])


def test_offsets_count_in_the_review_and_labels_are_the_models(found):
    model = absa.load("absa:reviews")
    for each in found:
        text = REVIEWS[each.review]
        assert text[each.passage_start :].startswith(each.passage)
        assert each.target is None or text[each.start : each.end] == each.target
        assert " … ".join(text[a:b] for a, b in each.evidence_spans) == each.evidence
        [asked] = absa.explain(model, each.passage, aspect=each.target, method="random")
        assert asked.probabilities[each.label] == pytest.approx(each.probability, abs=1e-4)


def test_like_targets_are_grouped_and_others_are_not(found):
    groups = {each.target: each.group for each in found}
    assert groups["flavor"] == groups["flavour"] == groups["flavors"] != groups["price"]


def test_the_evidence_is_checked_against_other_words(found):
    check = found.faithfulness
    assert check.opinions == len(found)
    assert check.changed > check.changed_by_others
    assert check.kept > check.kept_by_others


def test_a_review_past_the_encoders_limit_is_read_to_its_end():
    text = "The parcel came on a Monday in May. " * 70 + "The lid is flimsy."
    last = absa.opinions(text)[-1]
    assert (text[last.start : last.end], last.label) == ("lid", "negative")


def test_opinion_words_are_a_row_only_where_their_passage_has_no_target():
    review = new_example("1", "Slow and loud, but great tea. Avoid!")
    tags = [3, 0, 3, 0, 0, 3, 1, 0, 3, 0]
    assert opinion_places(review, tags) == [(range(4), ()), (range(8), (6,)), (range(8, 10), ())]


def test_a_result_is_saved_whole_and_its_page_keeps_text_as_text(found, tmp_path):
    found.save(tmp_path / "found.json")
    opened = absa.load_result(tmp_path / "found.json")
    assert (opened, vars(opened)) == (found, vars(found))
    opened.to_html(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "<script" not in page
    assert "<mark>terrible</mark> <b>food</b>" in page
    found.to_sheet(tmp_path / "rows.xlsx")
    assert pd.read_excel(tmp_path / "rows.xlsx")["label"].tolist() == [e.label for e in found]


def test_the_command_reads_a_labelled_text_once(tmp_path, capsys):
    rows = pd.DataFrame({"text": [MIXED] * 2, "aspect": ["service", "food"]})
    rows.to_csv(tmp_path / "reviews.csv", index=False)
    main(["opinions", "--input", str(tmp_path / "reviews.csv"), "--json"])
    lines = capsys.readouterr().out.splitlines()
    assert [json.loads(line)["target"] for line in lines] == ["service", "food"]


def test_it_is_the_default_model_outside_a_study(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dvc.yaml").write_text("stages: {}")
    main(["explain", MIXED, "--aspect", "service"])
    assert capsys.readouterr().out.startswith("1: positive")


def test_other_names_and_scripts_are_refused():
    with pytest.raises(absa.AbsaError, match="It has absa:reviews"):
        absa.load("absa:review")
    with pytest.raises(absa.AbsaError, match="only English"):
        absa.explain("absa:reviews", REVIEWS[-1])


def test_the_adapters_stay_small():
    assert sum(each.stat().st_size for each in REVIEWS_FOLDER.rglob("*.*")) < 4_000_000
