import json
import re
import shlex
from pathlib import Path

import pytest

from helpers import ROOT
from studying import INNER

[SHOW] = re.findall(r"^\$ (dvc exp show.*)", (ROOT / "README.md").read_text(), re.MULTILINE)


def stages_run(log):
    return re.findall(r"Running stage '(.*)'", log)


@pytest.mark.parametrize("where", [".", INNER])
def test_queued_temporary_and_plain_experiments_each_run_their_own_code(study, tmp_path, where):
    root = study.copy(tmp_path)
    study = root.within(where)
    root.edit("absa/report/pages/markdown.py", "# Results", "# Queued")
    study.run("dvc", "exp", "run", "--queue", "-n", "queued", "-S", "evaluate.top_words=3")
    root.edit("absa/report/pages/markdown.py", "# Queued", "# Temporary")
    study.run("dvc", "exp", "run", "--run-all")
    log = study.run("dvc", "exp", "run", "--temp", "-n", "temp")
    assert stages_run(log) == ["report"]
    root.edit("absa/report/pages/markdown.py", "# Temporary", "# Results")
    log = study.run("dvc", "exp", "run", "-n", "plain", "-S", "rationale.length=50")
    assert "evaluate" in stages_run(log)
    assert ": done in" not in log

    for name, title in {"queued": "# Queued", "temp": "# Temporary", "plain": "# Results"}.items():
        page = str(Path(where, "plots/README.md"))
        code = f"import dvc.api; print(dvc.api.read({page!r}, rev={name!r}))"
        assert root.run("python", "-c", code).startswith(title)
    study.environment["COLUMNS"] = "300"
    table = study.run(*shlex.split(SHOW))
    assert all(word in table for word in ("queued", "temp", "plain", "rationale.length", " f "))
    assert max(len(line.rstrip()) for line in table.splitlines()) <= 100
    changed = json.loads(study.run("dvc", "metrics", "diff", "--json"))
    assert list(changed["metrics/summary.json"]) == ["f"]
    drawn = json.loads(study.run("dvc", "plots", "diff", "--json"))["data"]
    points = drawn["metrics/roar-curves.csv"][0]["content"]["data"]["values"]
    assert {point["rev"] for point in points} == {"HEAD", "workspace"}


def test_changed_training_code_never_reuses_a_job(study, tmp_path):
    study = study.copy(tmp_path)
    study.edit("absa/models/training/loop.py", 'generator("order"', 'generator("another order"')
    assert "4 jobs, 0 of them" in study.run("dvc", "repro", "finetune")


@pytest.mark.parametrize(
    ("setting", "hint"),
    [("+saliency.lime.querys=9", "Did you mean 'queries'?"), ("seeds=3", "as in [3]")],
)
def test_a_wrong_setting_fails_before_any_work(study, tmp_path, setting, hint):
    log = study.copy(tmp_path).run("dvc", "exp", "run", "-S", setting, check=False)
    assert hint in log
    assert len(stages_run(log)) == 1
    assert "in the store" not in log
