import json
import sys

import pytest
from auditing.corpora import reviews

from absa.cli.main import main
from documented import output
from helpers import saved_classifier


@pytest.fixture
def file(tmp_path):
    (tmp_path / "reviews.txt").write_text("\n".join(reviews(32)))
    return str(tmp_path / "reviews.txt")


def test_an_audit_of_two_models(file, tmp_path):
    old = saved_classifier(tmp_path / "old", id2label={0: "POSITIVE", 1: "NEGATIVE"})
    models = ["--model", saved_classifier(tmp_path / "new"), "--against", old]
    named = ["--words", "tea,by the window", "--group", "furniture=chair, lamp"]
    files = ["--html", str(tmp_path / "a.html"), "--json", "--candidates", "2"]
    found = json.loads(output(["audit", file, *models, *named, *files]))
    assert {"tea", "by the window", "furniture"} <= {row["phrase"] for row in found["tested"]}
    assert found["words"] == [row for row in found["tested"] if row in found["words"]]
    # The same weights, with the labels turned round.
    assert len(found["disagreements"]) == found["examples"] == 32
    assert "differ on 32 of 32 predictions" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--html", "missing/a.html"], "cannot be written"),
        (["--against-labels", "a,b"], "Give --against"),
        (["--words", "a", "--group", "a=b"], "name that is taken"),
        (["--least-effect", "-1"], "least_effect"),
    ],
)
def test_a_mistake_stops_it_before_a_model_is_loaded(file, flags, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["audit", file, "--model", "nowhere", *flags])
    assert message in capsys.readouterr().err


MODELS = """
from auditing.corpora import weighing

print("training")
leaky, fixed = weighing(name="v1", lisbon=5), weighing(name="v2")


def function(texts):
    return leaky.classifier._function(texts)
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MODELS)
    (tmp_path / "broken.py").write_text("import nowhere_at_all")
    (tmp_path / "test.txt").write_text("\n".join(reviews(120, planted=["Lisbon"])))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield tmp_path
    sys.modules.pop("mine", None)


def status(*flags):
    try:
        main(["audit", "test.txt", "--candidates", "4", *flags])
    except SystemExit as exit:
        return exit.code
    return 0


def test_a_check_is_red_until_the_finding_is_fixed_or_allowed(project, capsys):
    files = ["--save", "audit.json", "--junit", "audit.xml"]
    assert status("--model", "mine.leaky", "--check", *files) == 1
    assert capsys.readouterr().out.startswith("Failed: the model has 1 finding")
    assert "<failure" in (project / "audit.xml").read_text()
    again = ["--check", "--recheck", "audit.json"]
    assert status("--model", "mine.leaky", *again) == 1
    assert status("--model", "mine.leaky", "--recheck", "audit.json") == 0
    (project / "accepted.txt").write_text("lisbon\n")
    assert status("--model", "mine.leaky", *again, "--allow", "accepted.txt") == 0
    assert status("--model", "mine.leaky", *again, "--allow", "oslo,Lisbon") == 0
    assert status("--model", "mine.fixed", *again, "--against", "mine.leaky") == 0
    assert 'Gone: "lisbon" (high).' in capsys.readouterr().out


def test_a_function_of_ones_own_prints_nothing_into_the_json(project, capsys):
    assert status("--model", "mine.function", "--labels", "bad,good", "--json") == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["passed"], found["settings"]["model"]) == (False, "mine.function")
    assert [(row["what"], row["label"]) for row in found["findings"]] == [("lisbon", "good")]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "mine.leeky"], "has no 'leeky'. Did you mean 'leaky'?"),
        (["--model", "yours.model"], "no module 'yours'"),
        (["--model", "broken.model"], "importing broken raised ModuleNotFoundError"),
        (["--model", "mine.leaky", "--recheck", "test.txt"], "write it with --save"),
        (["--model", "mine.leaky", "--recheck", "a.json", "--save", "a.json"], "is the input"),
        (["--model", "mine.leaky", "--allow", "mine.py", "--junit", "mine.py"], "is the input"),
    ],
)
def test_a_mistake_is_not_taken_for_a_failed_check(project, flags, message, capsys):
    assert status("--check", *flags) == 2
    assert message in capsys.readouterr().err
