"""doccano's exports, and through them what the tags of any tool mean."""

import json

import pytest

import absa
from helpers import SAMPLES

TEXT = "Thin walls, kind staff."
THIN, WALLS, KIND, STAFF = [0, 4], [5, 10], [12, 16], [17, 22]


def export(**fields):
    return json.dumps({"id": 1, "text": TEXT, "Comments": []} | fields)


def test_relations_give_an_opinion_for_each_target(marks):
    assert marks(absa.read(SAMPLES / "doccano.jsonl")) == [
        ("walls", "negative", "walls", ["Thin"]),
        ("staff", "positive", "staff", ["kind"]),
        (None, None, "", []),
    ]


@pytest.mark.parametrize(
    ("fields", "meant"),
    [
        ({"label": ["Negative"]}, [(None, "negative", "", [])]),
        ({"label": [[*THIN, "NEG"]]}, [(None, "negative", "", ["Thin"])]),
        ({"labels": [["1", 3.0, "NEG"]]}, [(None, "negative", "", ["Thin"])]),
        ({"label": [[*THIN, "NEG"], [*KIND, "POS"]]}, [(None, "mixed", "", ["Thin kind"])]),
        (
            {"cats": ["neg"], "entities": [[*THIN, "Reason"], [*WALLS, "Aspect term"]]},
            [("walls", "negative", "walls", ["Thin"])],
        ),
        (
            {"label": [[*WALLS, "aspect_neg"], [*STAFF, "aspect_pos"]]},
            [("walls", "negative", "walls", []), ("staff", "positive", "staff", [])],
        ),
    ],
)
def test_labels_and_tags(read, marks, fields, meant):
    assert marks(read("a.jsonl", export(**fields))) == meant


def test_a_span_for_another_label_is_counted_and_no_rationale(read, marks):
    found = read("a.jsonl", export(cats=["neg"], entities=[[*THIN, "neg"], [*KIND, "pos"]]))
    assert marks(found) == [(None, "negative", "", ["Thin"])]
    assert found.counts["spans_for_another_label"] == 1


def test_a_projects_only_tag_marks_rationales(read, marks):
    found = read("a.jsonl", export(label=[[*THIN, "why"]]))
    assert marks(found) == [(None, None, "", ["Thin"])]
    assert "tagged why are read as rationales" in found.notes[0]


def test_other_tags_are_named_and_can_be_mapped(read, marks):
    content = export(label=[[*THIN, "why"], [*WALLS, "what"]])
    assert "tagged what, why are not read" in read("a.jsonl", content).notes[0]
    found = read("a.jsonl", content, label_map={"why": "rationale", "what": "target"})
    assert (marks(found), found.notes) == ([("walls", None, "walls", ["Thin"])], [])


@pytest.mark.parametrize("span", [[4, 8], [7, 11]], ids=["python", "browser"])
def test_an_emoji_shifts_no_span(read, marks, span):
    found = read("a.jsonl", export(text="😀😀😀 kind old man", label=[[*span, "pos"]]))
    assert marks(found) == [(None, "positive", "", ["kind"])]


@pytest.mark.parametrize(
    ("span", "message"),
    [([40, 44, "neg"], "has no words at 40 to 44"), ([0, 4], "expected spans as")],
)
def test_a_bad_span_is_named(read, span, message):
    with pytest.raises(absa.AbsaError, match=f"line 2: .*{message}"):
        read("a.jsonl", f"{export()}\n{export(id=2, label=[span])}")
