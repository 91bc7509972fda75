from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from absa import AbsaError
from absa.data.inputs import as_examples, with_model_labels

TEXTS = ["Warm scones", "Long wait"]


@pytest.mark.parametrize("form", [list, tuple, iter, np.array, pd.Series])
def test_texts_and_their_aspects_come_in_any_sequence(form):
    found = as_examples(form(TEXTS), form(["food", None]), "café")
    assert [(e.id, e.text, e.aspect, e.domain) for e in found] == [
        ("1", "Warm scones", "food", "café"),
        ("2", "Long wait", None, "café"),
    ]


def test_one_aspect_goes_to_the_examples_that_have_none():
    [own] = as_examples("Warm scones", "food", None)
    assert [e.aspect for e in as_examples([own, "Long wait"], "queue", None)] == ["food", "queue"]
    with pytest.raises(AbsaError, match="text 1 has the aspect 'food', and the list gives it 'a'"):
        as_examples([own], ["a"], None)


def test_a_blank_row_of_a_frame_shifts_no_aspect():
    frame = pd.DataFrame({"review": ["Warm scones", None, "Long wait"]}, index=[9, 4, 7])
    found = as_examples(frame, ["food", "lost", "queue"], None)
    assert [(e.id, e.aspect) for e in found] == [("1", "food"), ("3", "queue")]
    assert "the frame: blank texts skipped: 1 (row 2)." in found.notes


@pytest.mark.parametrize(
    ("given", "aspect", "message"),
    [
        ([], None, "no text"),
        (["fine", " ", None], None, "2 problems:\n  text 2: the text is empty.\n  text 3: None"),
        (Path("a.csv"), None, r"absa\.read\(FILE\)"),
        ({"text": TEXTS}, None, "give a list of texts"),
        (pd.DataFrame({"said": TEXTS}), None, r"(?s)It has: said.*absa\.read\(table, columns="),
        (TEXTS, ["food"], "1 entries for 2 texts"),
        (TEXTS, {"food", "queue"}, "one string, or a list"),
        (TEXTS, [1, 2], "must be a string"),
        (TEXTS, "\ud83d", "character 1 of the aspect is not valid Unicode"),
    ],
    ids=range(9),
)
def test_a_mistake_is_named(given, aspect, message):
    with pytest.raises(AbsaError, match=message):
        as_examples(given, aspect, None)


def test_labels_get_the_models_spelling_and_the_notes_are_kept(read):
    examples = read("a.csv", "review,label\nWarm scones,pos\nLong wait,\n")
    found = with_model_labels(as_examples(examples, None, None), ["NEGATIVE", "POSITIVE"])
    assert [e.label for e in found] == ["POSITIVE", None]
    assert found.notes == examples.notes != []


def test_a_number_is_a_label_but_no_sentiment():
    examples = [replace(e, label=0) for e in as_examples("Long wait", None, None)]
    assert with_model_labels(examples, ["0", "1"])[0].label == "0"
    with pytest.raises(AbsaError, match="--label-map 0=LABEL"):
        with_model_labels(examples, ["negative", "positive"])
