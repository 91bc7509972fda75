"""The remote inside the repository, as the last commit has it."""

import json
import re

import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from ruamel.yaml import YAML

import absa
from absa.data.words import text_key
from helpers import ROOT
from studying import Study

REMOTE = "published/remote"
# Shorter ones, such as "The food was great.", are anyone's.
FEWEST_WORDS = 8

pytestmark = pytest.mark.skipif(not (ROOT / REMOTE).exists(), reason="nothing is published")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    clone = Study(ROOT, folder / "store").clone(folder)
    clone.environment |= {"HOME": str(folder / "home"), "HF_HUB_CACHE": HF_HUB_CACHE}
    clone.run("dvc", "pull")
    return clone


def remote_files(clone):
    return [file for file in (clone.folder / REMOTE).rglob("*") if file.is_file()]


def test_the_remote_holds_all_that_the_lock_names_and_no_more(clone):
    stages = YAML(typ="safe").load(clone.folder / "dvc.lock")["stages"].values()
    outputs = [each for stage in stages for each in stage["outs"]]
    outputs += YAML(typ="safe").load(clone.folder / "published/semeval16.dvc")["outs"]
    named = {each["md5"] for each in outputs if not each["path"].startswith(("metrics", "plots"))}
    stored = {file.parent.name + file.name: file for file in remote_files(clone)}
    for folder in [name for name in named if name.endswith(".dir")]:
        named |= {entry["md5"] for entry in json.loads(stored[folder].read_bytes())}
    assert stored.keys() == named
    assert sum(file.stat().st_size for file in stored.values()) <= 10_000_000


def test_every_example_in_it_is_of_the_bundled_corpus(clone):
    own = {e.text for file in (ROOT / "data/corpus").glob("*.csv") for e in absa.read(file)}
    content = b"".join(file.read_bytes() for file in remote_files(clone))
    texts = {
        json.loads(each) for each in re.findall(rb'"text":("(?:[^"\\]|\\.)*"),"words"', content)
    }
    assert texts == own
    for file in (clone.folder / "published/semeval16/rationales").iterdir():
        rows = [*map(json.loads, file.read_text().splitlines())]
        assert len(rows) == 1660
        assert {key for row in rows for key in row} == {"version", "id", "kept"}


@pytest.mark.filterwarnings("ignore:.*sentences without opinion")
def test_no_sentence_of_semeval_is_in_it(clone, public_data):
    content = "".join(file.read_text(errors="ignore") for file in remote_files(clone))
    examples = [e for file in (public_data / "semeval16").iterdir() for e in absa.read(file)]
    sentences = {text_key(e.text) for e in examples if len(e.words) >= FEWEST_WORDS}
    assert len(sentences) > 3000
    # Letters and digits alone, so that a list of words counts too.
    letters = text_key(content)
    assert [sentence for sentence in sentences if sentence in letters] == []


@pytest.mark.parametrize(
    "flags",
    [
        "--aspect FOOD#QUALITY",
        "--aspect FOOD#QUALITY --model published/semeval16/model",
    ],
)
def test_both_pulled_models_explain(clone, flags):
    said = clone.run("absa", "explain", "The soup was awful.", "--json", *flags.split())
    found = json.loads(said.splitlines()[0])
    assert found["label"] == "negative"
    assert "awful" in [found["words"][word] for word in found["rationale"]]


@pytest.mark.parametrize("model", ["out/models/minilm/1", "published/semeval16/model"])
def test_both_pulled_models_answer_for_the_aspect(clone, model):
    aspects = ["SERVICE#GENERAL", "FOOD#QUALITY"]
    found = absa.explain(
        clone.folder / model, ["Great service, terrible food."] * 2, aspect=aspects
    )
    assert [each.label for each in found] == ["positive", "negative"]


def test_a_push_adds_nothing_to_what_git_would_commit(clone):
    assert (clone.folder / "out/report.html").exists()
    (clone.folder / "out/private.txt").write_text("a customer's review")
    clone.run("dvc", "add", "out/private.txt", "--to-remote", "--out", "private.txt")
    assert any(b"customer's review" in file.read_bytes() for file in remote_files(clone))
    assert REMOTE not in clone.run("git", "status", "--short")
