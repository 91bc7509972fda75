"""A shrunken study under the real DVC, with its own copy of the code."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from absa.base.storage import read_records
from absa.records import Example, KeptWords, Saliency
from helpers import ROOT

CONDITIONS = ["full", "none", "keep-lime+asw-50", "drop-gradient-25", "keep-union"]


class Study:
    def __init__(self, folder):
        self.folder = folder / "study"
        self.environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "ABSA_CACHE_DIR": str(folder / "cache"),
        }

    def run(self, *command, check=True):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert not (check and done.returncode), done.stdout
        return done.stdout

    def json(self, name):
        return json.loads((self.folder / name).read_text())


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("pipeline"))
    for name in ("absa", "stages", "data/corpus"):
        shutil.copytree(ROOT / name, study.folder / name)
    (study.folder / ".dvc").mkdir()
    for name in ("dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"):
        shutil.copy(ROOT / name, study.folder / name)
    params = YAML().load(ROOT / "params.yaml")
    params["seeds"] = [1, 2]
    params["data"]["train"]["limit"] = 60
    params["data"]["evaluation"]["test"]["limit"] = 20
    params["methods"] = ["random", "gradient", "lime+asw"]
    params["evaluate"] = {"headline": "lime+asw"}
    params["saliency"]["lime"]["queries"] = 16
    for model in (params["classifiers"]["minilm"], params["asw"]["extractors"]["tagger"]):
        model["layers"] = 1
    params["classifiers"]["minilm"]["training"]["epochs"] = 1
    params["retrain"] = [
        {"classifier": "minilm", "seeds": [1], "conditions": CONDITIONS},
        {"classifier": "minilm", "seeds": [2, 3], "conditions": ["full", "drop-random-50"]},
    ]
    YAML().dump(params, study.folder / "params.yaml")
    study.run("git", "init")
    study.run("dvc", "repro")
    return study


def test_every_condition_has_its_row(study):
    roar = study.json("metrics/roar.json")
    assert list(roar) == [*CONDITIONS, "drop-random-50"]
    assert (roar["full"]["seeds"], len(roar["full"]["runs"])) == ([1, 2, 3], 3)
    assert roar["full"]["std"] is not None
    assert roar["none"]["std"] is None
    assert [name for name, row in roar.items() if row["supervised"]] == ["keep-lime+asw-50"]
    own = study.json("metrics/classifiers.json")["classifiers"]["minilm"]["accuracy"]["test"]
    assert own["runs"] == roar["full"]["runs"][:2]
    assert list(study.json("metrics/summary.json")) == ["full", "none", "keep", "f", "oracle_f"]


def test_a_mask_drops_the_highest_scores(study):
    scores = read_records(study.folder / "out/saliency/minilm/1/gradient/train.jsonl", Saliency)
    masks = read_records(study.folder / "out/masks/minilm/1/drop-gradient-25.jsonl", KeptWords)
    assert len(scores) == 60
    for record, mask in zip(scores, masks, strict=False):
        count = len(record.scores) - (len(record.scores) + 2) // 4
        assert sorted(record.scores[i] for i in mask.kept) == sorted(record.scores)[:count]


def test_the_figures_are_drawn_and_no_sentence_is_in_what_git_keeps(study):
    drawn = {path.name.partition("-")[0] for path in (study.folder / "plots").iterdir()}
    assert drawn == {"README.md", "roar.png", "agreement", "spans", "lengths", "clouds"}
    files = [*(study.folder / "metrics").iterdir(), study.folder / "plots/README.md"]
    kept = "".join(path.read_text() for path in files)
    examples = read_records(study.folder / "data/prepared/sets/test.jsonl", Example)
    assert not any(example.text in kept for example in examples)
    assert "model-labelled" in (study.folder / "plots/README.md").read_text()


def test_dvc_draws_a_line_for_each_method(study):
    drawn = json.loads(study.run("dvc", "plots", "show", "--json"))["data"]
    points = drawn["metrics/agreement-curves.csv"][0]["content"]["data"]["values"]
    assert {point["series"] for point in points} == {"random", "gradient", "lime+asw", "every word"}


def test_a_second_repro_runs_nothing(study):
    assert "Running stage" not in study.run("dvc", "repro")


def test_a_repeated_stage_takes_its_jobs_from_the_store(study):
    before = (study.folder / "dvc.lock").read_text()
    log = study.run("dvc", "repro", "--force", "--single-item", "roar-train")
    assert "7 jobs, 7 of them already in the store" in log
    assert (study.folder / "dvc.lock").read_text() == before


def test_a_text_that_is_too_long_stops_finetune_before_any_training(study, tmp_path):
    shutil.copytree(study.folder / "data", tmp_path / "data")
    params = YAML().load(study.folder / "params.yaml")
    params["classifiers"]["minilm"]["input"]["max_tokens"] = 16
    YAML().dump(params, tmp_path / "params.yaml")
    command = [sys.executable, study.folder / "stages/finetune.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith("set `overlong: cut` to use the first ones.\n")
    assert "jobs" not in done.stderr


def test_a_misspelt_setting_stops_a_stage_before_any_work(study, tmp_path):
    text = (study.folder / "params.yaml").read_text()
    (tmp_path / "params.yaml").write_text(text.replace("queries", "querys"))
    command = [sys.executable, study.folder / "stages/prepare.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert "saliency.lime: unknown setting 'querys'. Did you mean 'queries'?" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "data").exists()
