"""What a finished study holds, and what `absa plan` says of it."""

import json
import re
import shutil
import subprocess
import sys

from ruamel.yaml import YAML

from absa.base.storage import read_records
from absa.records import Example, KeptWords, Saliency
from studying import CONDITIONS


def test_every_condition_has_its_row(study):
    roar = study.json("metrics/roar.json")
    assert list(roar) == [*CONDITIONS, "drop-random-50", "lstm/keep-gradient-50"]
    assert (roar["full"]["seeds"], len(roar["full"]["runs"])) == ([1, 2, 3], 3)
    assert roar["full"]["std"] is not None
    assert roar["none"]["std"] is None
    assert [name for name, row in roar.items() if row["supervised"]] == ["keep-lime+asw-50"]
    own = study.json("metrics/classifiers.json")["classifiers"]["tiny"]["accuracy"]["test"]
    assert own["runs"] == roar["full"]["runs"][:2]
    assert list(study.json("metrics/summary.json")) == ["full", "none", "keep", "f", "oracle_f"]


def test_a_mask_drops_the_highest_scores(study):
    scores = read_records(study.folder / "out/saliency/tiny/1/gradient/train.jsonl", Saliency)
    masks = read_records(study.folder / "out/masks/tiny/1/drop-gradient-25.jsonl", KeptWords)
    assert len(scores) == 120
    for record, mask in zip(scores, masks, strict=False):
        count = len(record.scores) - (len(record.scores) + 3) // 4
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
    lines = {point["series"].rpartition("/")[2] for point in points}
    assert lines == {"random", "gradient", "lime+asw", "random+asw", "every word"}


def test_a_second_repro_runs_nothing(study):
    assert "Running stage" not in study.run("dvc", "repro")


def test_a_repeated_stage_takes_its_jobs_from_the_store(study):
    before = (study.folder / "dvc.lock").read_text()
    log = study.run("dvc", "repro", "--force", "--single-item", "roar-train")
    assert "8 jobs, 8 of them already in the store" in log
    assert (study.folder / "dvc.lock").read_text() == before


def test_a_text_that_is_too_long_stops_finetune_before_any_training(study, tmp_path):
    shutil.copytree(study.folder / "data", tmp_path / "data")
    params = YAML().load(study.folder / "params.yaml")
    params["classifiers"]["tiny"]["input"]["max_tokens"] = 16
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


def test_the_plan_counts_the_jobs_that_a_run_then_does(study, tmp_path):
    study = study.copy(tmp_path)
    assert re.search(r"\n(\d+) of \1 jobs are in the store.\n$", study.run("absa", "plan"))
    params = YAML().load(study.folder / "params.yaml")
    params["seeds"].append(4)
    # Two of its conditions may turn out to have the same masks, and so be one job.
    del params["evaluate"]["evaluator"]
    params["retrain"][0]["conditions"].append("keep-gradient-75")
    YAML().dump(params, study.folder / "params.yaml")
    plan = study.run("absa", "plan")
    assert re.search(r"tiny, seed 1, keep-union +1/1\n", plan)
    assert re.search(r"tiny, seed 1, keep-gradient-75 +0/1 +\d:\d\d", plan)
    assert re.search(r"tiny, seed 4 +0/1 +\d:\d\d +[45]\.\d MB", plan)
    assert study.run("git", "status", "--short") == " M params.yaml\n"
    done, total = map(int, re.search(r"(\d+) of (\d+) jobs", plan).groups())
    # Two trainings with their predictions, three methods for each, and one retraining.
    assert total - done == study.run("dvc", "repro", "roar-train").count(": done in") == 4 + 6 + 1
