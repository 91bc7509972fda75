"""The first release's examples run on today's code, and give the fields that its pages list."""

import csv
import json
import re
from contextlib import chdir
from pathlib import Path

import pytest

import absa
from absa.study.params import load_params
from documented import output, run_page
from release import released_text

VERDICTS = {
    "better than random", "worse than random", "no clear difference", "too few examples to tell",
}  # fmt: skip


def run_released(page):
    return run_page(released_text(page), released_text("docs/data.md"))


def listed_fields(page):
    table = released_text(page).partition("| Field | Meaning |\n")[2].partition("\n\n")[0]
    names = {name for row in table.splitlines() for name in re.findall(r"\w+", row.split("|")[1])}
    assert {"id", "text", "words"} < names
    return names


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("explaining")


@pytest.fixture(scope="module")
def explaining(folder):
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("ABSA_CACHE_DIR", str(folder / "cache"))
        return run_released("docs/explaining.md")


def test_the_readme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_released("README.md").names
    [found] = names["found"]
    assert list(names["model"].labels) == ["NEGATIVE", "POSITIVE"]
    assert "distilbert" in names["model"].name
    assert (found.id, found.method, found.label) == ("1", "search", "NEGATIVE")
    assert "dreadful" in [found.words[index] for index in found.rationale]
    assert "dreadful" in names["found"]._repr_html_()


def test_converting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [(command, printed)] = run_released("docs/data.md").commands
    with Path(command[1]).open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    rows = [json.loads(line) for line in printed.splitlines()]
    assert [row["text"] for row in rows] == texts
    assert all(row.keys() >= listed_fields("docs/data.md") for row in rows)
    Path("a.jsonl").write_text(output(["convert", "reviews.csv"]), encoding="utf-8")
    first, second, third = absa.read("a.jsonl")
    assert [first, second, third] == absa.read("reviews.csv")
    assert isinstance(first, absa.Example)
    assert (first.id, first.aspect, first.label) == ("2", "AMBIENCE#GENERAL", "positive")
    assert [second.words[index] for index in second.rationales[0]] == ["was", "n't", "moving"]
    assert [second.text[slice(*second.offsets[index])] for index in second.target] == ["queue"]
    assert first.sentence == second.sentence != third.sentence
    assert third.rationales == ((),)


def test_the_commands(explaining, folder):
    shown, _, evaluated, _ = (printed for _, printed in explaining.commands)
    assert "The soup was lovely, but the wait was not." in re.sub(r"[][]", "", shown)
    assert "NEGATIVE" in shown
    assert re.search(r"\[(but|not)\]", shown)
    assert "too few examples to tell" in evaluated.lower()
    for name in ("explained.html", "evaluated.html"):
        page = (folder / name).read_text(encoding="utf-8")
        assert all(word in page for word in ("queue", "lime", "gradient"))
    assert "keep-human" in {
        c.name for c in load_params(folder / "my-study/params.yaml").conditions()
    }
    assert all((folder / "my-study" / name).exists() for name in ("code/absa", "dvc.yaml", ".git"))


def test_explanations(explaining, tmp_path):
    found = explaining.names["found"]
    assert isinstance(found, list)
    assert isinstance(found.notes, list)
    assert [(each.id, each.method, each.label) for each in found] == [
        ("1", "lime", "positive"), ("1", "occlusion", "positive"),
        ("2", "lime", "negative"), ("2", "occlusion", "negative"),
    ]  # fmt: skip
    for name in listed_fields("docs/explaining.md"):
        assert hasattr(found[0], name)
        assert name in found[0].to_dict()
    assert found[1].probabilities == pytest.approx({"negative": 0.1, "positive": 0.9})
    assert found[1].scores == pytest.approx((0, 0.6, 0, 0))
    assert found[0].rationale == found[1].rationale == (1,)
    assert list(explaining.names["words"]["word"]) == [w for each in found for w in each.words]
    assert list(found.to_frame()["id"]) == ["1", "1", "2", "2"]
    for write, name in ((found.to_html, "a.html"), (found.to_sheet, "a.csv")):
        write(str(tmp_path / name))
        assert "lovely" in (tmp_path / name).read_text(encoding="utf-8")
    found[::2].to_eraser(str(tmp_path / "a.jsonl"))
    rows = map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())
    assert [row["classification"] for row in rows] == ["positive", "negative"]


def test_an_evaluation(explaining):
    evaluation, frame = explaining.names["evaluation"], explaining.names["scores"]
    methods = {"lime", "kernel-shap", "random"}
    assert evaluation.accuracy == 50
    assert {name: len(evaluation.explanations[name]) for name in methods} == dict.fromkeys(
        methods, 3
    )
    assert set(frame["method"]) == methods
    assert {"comprehensiveness", "sufficiency"} <= set(frame["measure"])
    assert set(frame[frame["method"] != "random"]["verdict"]) <= VERDICTS
    assert {type(each) for each in evaluation.verdicts} == {str}
    as_json = evaluation.to_dict()
    assert as_json.keys() >= {"verdicts", "notes", "scores", "accuracy", "settings"}
    fields = ["measure", "method", "examples", "mean", "low", "high", "difference", "verdict"]
    for name in (*fields, "difference_low", "difference_high"):
        assert name in frame
        assert name in as_json["scores"][0]
        assert hasattr(evaluation.scores[0], name)
