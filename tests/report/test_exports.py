import csv
import io
import json
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import load_workbook

import absa
from absa.report.exports import eraser_paths, write_eraser, write_sheet
from helpers import lexicon

NAMES = ["negative", "positive"]


@pytest.fixture(scope="module")
def found():
    model = absa.load(lexicon, labels=NAMES)
    texts = ["great great tea great", "an awful , awful tea"]
    good, bad = absa.explain(model, texts, method="occlusion", length=75)
    return (
        replace(good, rationale=(0, 1, 3), gold_label="positive", human_rationales=((0,),)),
        replace(bad, rationale=(1, 3), gold_label="negative", human_rationales=((1,),)),
    )


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="ascii").splitlines()]


def scored(path, split):
    """A split's results and annotations, held to the rules of ERASER's scorer."""
    _, folder = eraser_paths(path)
    results = lines(path if split == "test" else folder / f"{split}.results.jsonl")
    annotations = lines(folder / f"{split}.jsonl")
    words = {
        row["docid"]: [
            word for line in row["document"].split("\n") for word in line.strip().split(" ")
        ]
        for row in lines(folder / "docs.jsonl")
    }
    ids = sorted(row["annotation_id"] for row in results)
    assert ids == sorted({row["annotation_id"] for row in annotations})
    # An optional field is in every row or in none.
    assert len({(*row, len(row["rationales"])) for row in results}) == 1
    for row in annotations:
        needed = {"annotation_id", "query", "evidences", "classification"}
        assert needed <= row.keys() <= needed | {"query_type", "docids"}
    evidences = [each for row in annotations for group in row["evidences"] for each in group]
    for each in evidences:
        quoted = words[each["docid"]][each["start_token"] : each["end_token"]]
        assert each["text"] == " ".join(quoted)
    rationales = [each for row in results for each in row["rationales"]]
    for each in rationales:
        size = len(words[each["docid"]])
        assert [type(score) for score in each["soft_rationale_predictions"]] == [float] * size
        hard = each["hard_rationale_predictions"]
        ends = [0, *(span[end] for span in hard for end in ("start_token", "end_token")), size]
        assert ends == sorted(ends)
        # It divides by the number of marked spans, and goes by the first row for all.
        assert not hard or (evidences and rationales[0]["hard_rationale_predictions"])
    for row in results if "classification" in results[0] else ():
        assert row["classification"] in {each["classification"] for each in annotations}
        for kind in ("", "sufficiency_", "comprehensiveness_"):
            assert list(row[f"{kind}classification_scores"]) == NAMES
    return results, annotations


def test_eraser_gets_spans_without_their_end_and_the_models_own_probabilities(tmp_path):
    model = absa.load(lexicon, labels=NAMES)
    found = absa.explain(model, "great great awful great", method="occlusion", length=75)
    found.to_eraser(tmp_path / "a.jsonl")
    [row] = lines(tmp_path / "a.jsonl")
    [rationale] = row["rationales"]
    assert (row["annotation_id"], row["classification"]) == ("1", "positive")
    assert rationale["soft_rationale_predictions"] == list(found[0].scores)
    assert rationale["hard_rationale_predictions"] == [
        {"start_token": 0, "end_token": 2},
        {"start_token": 3, "end_token": 4},
    ]
    for kind, text in (("sufficiency", "great great great"), ("comprehensiveness", "awful")):
        scores = row[f"{kind}_classification_scores"]
        assert [scores[name] for name in NAMES] == pytest.approx(lexicon([text])[0], abs=1e-6)


def test_the_scorer_takes_odd_ids_and_words_unseen_words_and_an_empty_rationale(found, tmp_path):
    odd = replace(
        found[0],
        id="../../好\n",
        words=("\x85", "<br />", "a\nb", ""),
        scores=(None, 0.5, -2.0, None),
        rationale=(),
        human_rationales=((0, 1), (1, 2), ()),
    )
    [how] = write_eraser([odd, found[1]], tmp_path / "a.jsonl")
    assert f"--data_dir {tmp_path}/a.jsonl.data --split test --results {tmp_path}/a.jsonl" in how
    results, annotations = scored(tmp_path / "a.jsonl", "test")
    assert results[1]["rationales"][0]["soft_rationale_predictions"] == [-3, 0.5, -2, -3]
    [[union]] = annotations[0]["evidences"]
    assert (union["start_token"], union["end_token"], union["text"]) == (0, 3, "_ <br_/> a_b")
    assert sorted(tmp_path.iterdir()) == eraser_paths(tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    ("first", "second", "splits"),
    [
        ({"human_rationales": ((),)}, {}, {"marked": "2", "labelled": "12"}),
        ({"human_rationales": ()}, {}, {"marked": "2", "labelled": "12"}),
        ({"human_rationales": ((),)}, {"human_rationales": ()}, {"labelled": "12"}),
        ({"gold_label": None}, {}, {"marked": "12", "labelled": "2", "predicted": "12"}),
        # The scorer knows only the labels that are in the gold.
        ({"gold_label": "negative"}, {}, {"marked": "12", "predicted": "12"}),
        (*[{"gold_label": None, "human_rationales": ()}] * 2, {"predicted": "12"}),
    ],
)
def test_each_split_has_only_the_texts_that_it_can_score(found, tmp_path, first, second, splits):
    path = tmp_path / "a.jsonl"
    write_eraser(found, path)
    write_eraser([replace(found[0], **first), replace(found[1], **second)], path)
    written = {file.name.split(".")[0] for file in eraser_paths(path)[1].iterdir()}
    assert written == {"README", "docs", *splits}
    for split, ids in splits.items():
        results, _ = scored(path, split)
        assert "".join(row["annotation_id"] for row in results) == ids
    assert all(row["rationales"] and row["classification"] for row in lines(path))


def test_another_folder_is_never_overwritten_and_a_file_put_in_ours_stays(found, tmp_path):
    path, folder = eraser_paths(tmp_path / "a.jsonl")
    folder.mkdir()
    (folder / "test.jsonl").write_text("mine")
    with pytest.raises(absa.AbsaError, match="need that name"):
        write_eraser(found, path)
    assert [file.read_text() for file in tmp_path.rglob("*.jsonl")] == ["mine"]
    path, folder = eraser_paths(tmp_path / "b.jsonl")
    write_eraser(found, path)
    (folder / "scores.json").touch()
    write_eraser(found, path)
    assert (folder / "scores.json").exists()


def test_a_failed_export_leaves_nothing(found, tmp_path):
    (tmp_path / "a.jsonl").mkdir()
    with pytest.raises(absa.AbsaError, match="cannot be written"):
        write_eraser(found, tmp_path / "a.jsonl")
    with pytest.raises(absa.AbsaError, match="each id once"):
        write_eraser([found[0]] * 2, tmp_path / "b.jsonl")
    with pytest.raises(UnicodeError):
        write_sheet([found[0], replace(found[1], id="\ud800")], tmp_path / "a.csv")
    assert list(tmp_path.rglob("*")) == [tmp_path / "a.jsonl"]


@pytest.mark.filterwarnings("ignore:.*not read")
def test_a_workbook_keeps_every_text_as_it_is(found, tmp_path):
    texts = ["=1+1", "ok;=1+1", "#N/A", "bell\x07 _x0041_ 好"]
    rows = [replace(found[0], id=text, text=text, note="why") for text in texts]
    write_sheet(rows, tmp_path / "a.xlsx")
    sheet = load_workbook(tmp_path / "a.xlsx").active
    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    assert [each.text for each in absa.read(tmp_path / "a.xlsx")][:3] == texts[:3]
    first = dict(zip(*list(sheet.values)[:2], strict=True))
    assert (first["for_label"], first["note"]) == ("positive", "why")


@given(text=st.text('a=+-@;,"\t\r\n ', max_size=8))
@example(text="ok;=1+1")
@example(text='ok;"=1+1"')
@example(text="ok\n=1+1")
def test_no_separator_makes_a_formula_of_a_csv_cell(found, text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.csv")
        write_sheet([replace(found[0], id=text, text=text, note=text)] * 2, path)
        content = path.read_bytes().decode("utf-8-sig")
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(content, newline=""), delimiter=separator)
        assert [c for row in rows for c in row if c.lstrip().startswith(tuple("=+-@"))] == []
    row = next(csv.DictReader(io.StringIO(content, newline="")))
    assert row["text"].replace("'", "") == text
    assert "'" not in row["text"] or set(text) & set("=+-@")
