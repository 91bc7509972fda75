"""Files as people save them: each gives the clean file's result, or says what settles it."""

import csv
import io
import json
import zipfile
from dataclasses import asdict

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import absa
from absa.data import limits
from helpers import SAMPLES

ROWS = [
    ["text", "aspect", "label"],
    ['Lovely café; the "fresh" bun, less so', "food", "positive"],
    ["Slow\nand cold | again", "service", "negative"],
    ["=fine", "", "neutral"],
]
CLEAN = [(text, aspect or None, label) for text, aspect, label in ROWS[1:]]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def delimited(rows=ROWS, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def with_labels(*labels):
    return [ROWS[0], *([*row[:2], label] for row, label in zip(ROWS[1:], labels, strict=True))]


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(e.text, e.aspect, e.label) for e in absa.read(tmp_path / name, **options)]

    return read


FORMS = {
    "plain.csv": delimited(),
    "semicolons.CSV": delimited(delimiter=";"),
    "bars.csv": delimited(delimiter="|"),
    "tabs.tsv": delimited(delimiter="\t"),
    "unicode-text.txt": delimited(delimiter="\t").encode("utf-16"),
    "bom.csv": delimited().encode("utf-8-sig"),
    "sep-line.csv": "sep=;\n" + delimited(delimiter=";"),
    "titles.csv": 'Reviews\nMarch, "final"; v2\n\n' + delimited(),
    "blank-rows.csv": delimited([[], ROWS[0], ["", "", ""], *ROWS[1:], [" "]]),
    "joined.csv": delimited([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "trailing.csv": delimited([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "synonyms.csv": delimited([["Review Text", " ASPECT ", "Polarity"], *ROWS[1:]]),
    "labels.csv": delimited(with_labels("Positive", "neg", " NEU ")),
    "full-width.csv": delimited(with_labels("ｐｏｓ", "neg", "neu")).replace("text", "Ｔｅｘｔ"),
    "book.xlsx": workbook(about=[["Exported in March"]], data=[["Reviews"], [], *ROWS]),
    "list.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "reviews": OBJECTS}),
    "by-column.json": pd.DataFrame(OBJECTS).to_json(),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, OBJECTS)),
    "lines.json": "\n".join(map(json.dumps, OBJECTS)).replace('""', "NaN"),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_clean_result(read, name):
    assert read(name, FORMS[name]) == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "flag", "options"),
    [
        ("a.csv", delimited().encode("cp1252"), "--encoding", {"encoding": "cp1252"}),
        ("a.csv", delimited().encode("gbk"), "--encoding", {"encoding": "gbk"}),
        (
            "a.jsonl",
            FORMS["lines.jsonl"].encode("utf-16-le"),
            "--encoding",
            {"encoding": "utf-16-le"},
        ),
        ("a.xlsx", workbook(old=ROWS[:2], new=ROWS), "old, new.* --sheet", {"sheet": "new"}),
        (
            "a.csv",
            delimited([["said", "aspect", "label"], *ROWS[1:]]),
            "--column text=NAME",
            {"columns": {"text": "Said"}},
        ),
        (
            "a.csv",
            delimited([["review", "comment", "label"], *ROWS[1:]]),
            "could both be the text",
            {"columns": {"aspect": "comment"}},
        ),
    ],
    ids=["cp1252", "gbk", "utf-16", "sheets", "unknown-column", "two-texts"],
)
def test_what_is_ambiguous_names_the_flag_that_settles_it(read, name, content, flag, options):
    with pytest.raises(absa.AbsaError, match=flag):
        read(name, content)
    assert read(name, content, **options) == CLEAN


def test_numbers_stay_numbers_until_they_are_mapped(read):
    content = workbook(data=with_labels(1, "-1.0", 0))
    assert [label for *_, label in read("a.xlsx", content)] == ["1", "-1", "0"]
    assert read("a.xlsx", content, label_map={1: "pos", -1: "negative", 0: "neutral"}) == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", 'So I\n\n"Good", 好\u2028!\r\n', ["So I", '"Good", 好\u2028!']),
        ("a.csv", 'review\nfine, really; yes\n"a ""b"""\n', ["fine, really; yes", 'a "b"']),
        ("a.tsv", 'text\tlabel\n"Fresh" bun\t0\n', ['"Fresh" bun']),
        ("a.tsv", 'text\tlabel\n"So\t0\ngood"\t1\n', ['"So', 'good"']),
        ("a.json", '["one", "two"]', ["one", "two"]),
        ("a.json", '{"text": "one", "rationale": ["one"]}', ["one"]),
    ],
)
def test_no_text_is_split_joined_or_lost(read, name, content, texts):
    assert [text for text, *_ in read(name, content)] == texts


@given(
    st.lists(st.text(',;\t|"\n aé好', max_size=8).filter(str.strip), min_size=1),
    st.sampled_from(",;|"),
)
def test_any_texts_come_back_from_a_csv(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    rows = [["label", "text"], *(["x", text] for text in texts)]
    path.write_bytes(delimited(rows, delimiter=separator).encode())
    assert [example.text for example in absa.read(path)] == texts


def test_a_phrase_is_found_however_its_accents_are_composed(tmp_path):
    (tmp_path / "a.csv").write_text("text,target\nA cafe\u0301,caf\u00e9", encoding="utf-8")
    assert absa.read(tmp_path / "a.csv")[0].target == (1,)


def test_converted_examples_are_read_back_whole(tmp_path):
    examples = absa.read(SAMPLES / "semeval16.xml", rationales=[SAMPLES / "semeval16.aio"])
    (path := tmp_path / "a.jsonl").write_text("\n".join(json.dumps(asdict(e)) for e in examples))
    assert absa.read(path) == examples
    path.write_text(json.dumps(asdict(examples[0]) | {"rationales": [[99]]}))
    with pytest.raises(absa.AbsaError, match="do not fit its text"):
        absa.read(path)


def with_entity():
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(data=ROWS))) as old,
        zipfile.ZipFile(packed, "w") as new,
    ):
        for name in old.namelist():
            prefix = b'<!DOCTYPE a [<!ENTITY b "c">]>' * name.endswith("sheet1.xml")
            new.writestr(name, prefix + old.read(name))
    return packed.getvalue()


BAD = {
    "empty-text.xlsx": (
        workbook(data=[ROWS[0], ROWS[1], [None, "a", "b"]]),
        "row 3: the text is empty",
    ),
    "error.xlsx": (workbook(data=[ROWS[0], ["#NAME?", "a", "b"]]), "row 2: the text is the error"),
    "entity.xlsx": (with_entity(), "entities"),
    "not-a-book.xlsx": ("text\nfine", "not a readable"),
    "old.xls": ("", "Save it as .xlsx"),
    "empty-text.jsonl": ('{"text": "a"}\n{"text": null}', "line 2: the text is empty"),
    "broken.jsonl": ('{"text": "a"}\n{"text": ', "line 2: not valid JSON"),
    "twice.json": ('[{"text": "a", "text": "b"}]', "'text' twice"),
    "nested.json": ("[" * 100_000, "nested too deeply"),
    "half-emoji.json": ('["ok \\ud83d"]', "item 1: character 4 is not valid Unicode"),
    "no-header.txt": ("fine\t1\nbad\t0", "no header"),
    "long.txt": ("fine\n" + "a " * 10_001, "line 2: the text has 10,001 words"),
    "longer.csv": ("text\n" + "a" * 200_000, "100,000 characters"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_a_message_with_the_place(read, name):
    content, message = BAD[name]
    with pytest.raises(absa.AbsaError, match=message):
        read(name, content)


def test_a_huge_file_is_refused_unread(tmp_path, read, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(absa.AbsaError, match="has 1,024 MB, and the limit is 256"):
        absa.read(tmp_path / "huge.csv")
    monkeypatch.setattr(limits, "MOST_BYTES", 20_000)
    with pytest.raises(absa.AbsaError, match="unpacked"):
        read("a.xlsx", workbook(data=[ROWS[0], ["a" * 30_000]]))
