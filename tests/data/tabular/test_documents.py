import json
from dataclasses import asdict

import pandas as pd
import pytest

import absa
from helpers import SAMPLES

OBJECTS = [{"text": 'A "fresh" bun', "label": "positive"}, {"text": "Slow\ntea", "label": None}]
FORMS = {
    "list.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "reviews": OBJECTS}),
    "lists.json": json.dumps(pd.DataFrame(OBJECTS).to_dict("list")),
    "lines.txt": "\r\n\r\n".join(map(json.dumps, OBJECTS)),
    "lines.json": "\n".join(map(json.dumps, OBJECTS)).replace("null", "NaN"),
    **{
        f"pandas-{orient}.json": pd.DataFrame(OBJECTS).to_json(orient=orient)
        for orient in ("columns", "index", "split", "table", "records")
    },
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_examples(read, name):
    assert [{"text": e.text, "label": e.label} for e in read(name, FORMS[name])] == OBJECTS


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('["one", "two"]', ["one", "two"]),
        ('"one"\n"two"', ["one", "two"]),
        ('{"text": "one", "rationale": ["one"]}', ["one"]),
    ],
)
def test_strings_and_a_single_object(read, content, texts):
    assert [example.text for example in read("a.json", content)] == texts


def test_a_missing_text_is_skipped_and_named(read):
    [note] = read("a.jsonl", '{"text": "a"}\n{"text": null}\n{"label": 1}').notes
    assert note.endswith("blank texts skipped: 2 (line 2, line 3).")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": \n{"text": "a"}\n3', "line 1: not valid JSON.*\n  line 3: expected a text"),
        ('[\n{"text": "a"},\n]', "not valid JSON"),
        ('[{"text": "a", "text": "b"}]', "'text' twice"),
        ('{"text": ["a", "b"], "label": [1]}', "columns differ in length"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_a_bad_file_gets_its_cause(read, content, message):
    with pytest.raises(absa.AbsaError, match=message):
        read("a.json", content)


def test_converted_examples_keep_their_own_words(read):
    examples = absa.read(SAMPLES / "semeval16.xml", rationales=[SAMPLES / "semeval16.aio"])
    assert read("a.jsonl", "\n".join(json.dumps(asdict(e)) for e in examples)) == examples
    with pytest.raises(absa.AbsaError, match="do not fit its text"):
        read("a.jsonl", json.dumps(asdict(examples[0]) | {"rationales": [[99]]}))
