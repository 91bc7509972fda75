import json
import subprocess
import sys

import pytest

from absa.cli.main import main
from absa.settings.loading import load_params
from helpers import ROOT, SAMPLES, planted, saved_classifier

FIELDS = {
    "id", "text", "words", "offsets", "label", "probabilities", "method", "scores", "rationale",
    "queries", "truncated",
}  # fmt: skip
CORPUS = ROOT / "data" / "corpus"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return saved_classifier(tmp_path_factory.mktemp("model"))


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        capsys.readouterr()
        try:
            main([str(each) for each in arguments])
            ended = 0
        except SystemExit as exit:
            ended = exit.code
        out, err = capsys.readouterr()
        assert ended == status, err
        return err if status else out

    return run


def test_help_imports_nothing_heavy():
    code = "import sys, absa.cli.main as m; m.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "torch", "pandas", "rich", "jinja2"} & set(loaded)


def test_explain_prints_a_json_line_an_example(run, model):
    out = run(
        "explain", "--input", SAMPLES / "reviews.csv", "--model", model, "--queries", 16, "--json"
    )
    rows = [json.loads(line) for line in out.splitlines()]
    assert [row["id"] for row in rows] == ["2", "3", "4", "5", "6"]
    assert all(row.keys() >= FIELDS and row["queries"] <= 16 for row in rows)
    assert rows[0]["text"] == rows[1]["text"]
    assert rows[0]["probabilities"] != rows[1]["probabilities"]


def test_the_terminal_gets_colours_only_if_it_can_show_them_and_never_a_texts_own(
    run, model, monkeypatch
):
    command = (
        "explain",
        "--method",
        "occlusion",
        "tea \x1b[2J[red]",
        "--model",
        model,
        "--length",
        100,
    )
    plain = run(*command)
    assert "[tea]" in plain
    assert "\x1b" not in plain
    for name, value in {"FORCE_COLOR": "1", "COLORTERM": "truecolor", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = run(*command)
    assert "48;2;" in coloured
    assert "\x1b[2J" not in coloured


def test_evaluate_gives_tables_json_and_a_page(run, model, tmp_path):
    command = ("evaluate", CORPUS / "laptop-test.csv", "--model", model, "--limit", 40)
    command += ("--method", "gradient", "attention")
    assert "--label-map neutral=LABEL" in run(*command, status=2)
    command += ("--label-map", "neutral=")
    found = json.loads(run(*command, "--json", "--html", "a.html"))
    assert found["examples"] == 40
    assert {score["method"] for score in found["scores"]} == {"gradient", "attention", "random"}
    assert all(score["low"] < score["mean"] < score["high"] for score in found["scores"])
    for verdict in found["verdicts"]:
        assert verdict in (tmp_path / "a.html").read_text()
    assert run(*command).splitlines()[-4:] == found["verdicts"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain"], "either a text or --input"),
        (["explain", "tea"], "there is no model in '.'"),
        (["explain", "tea", "--model", "out/models/a/1"], "dvc pull"),
        (["explain", "tea", "--html", "gone/a.html"], "cannot be written"),
        (["explain", "tea", "--export", "a.doc"], "must end in"),
        (["explain", "--input", "a.csv", "--export", "a.csv"], "is the input"),
        (["evaluate", "a.csv", "--limit", "0"], "--limit 0"),
        (["init", "s", "--train", "a.csv"], "both"),
        (["init", "s", "--train", "a.csv", "--test", "a.csv"], "no example of the set 'train'"),
        (["init", "s", "--train", "a.csv", "--test", SAMPLES / "reviews.csv"], "--label-map"),
        (["init", "."], "metrics exists"),
        (["plan"], "no params.yaml"),
    ],
)
def test_a_mistake_is_one_message_and_changes_nothing(run, tmp_path, arguments, message):
    (tmp_path / "a.csv").write_text("text,label\ngreat,1\nawful,0\n")
    (tmp_path / "metrics").mkdir()
    assert message in run(*arguments, status=2)
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", "metrics"}


def test_init_leaves_out_what_the_data_cannot_give_and_says_why(run, tmp_path):
    for name, seed in (("a.csv", 0), ("b.csv", 1)):
        rows = (
            f"{e.text};{['negative', 'neutral', 'positive'].index(e.label)}"
            for e in planted(30, seed)
        )
        (tmp_path / name).write_text("\n".join(["Said;Sentiment", *rows]))
    said = run("init", "s", "--train", "a.csv", "--test", "b.csv", "--column", "text=Said")
    params = load_params(tmp_path / "s" / "params.yaml")
    assert params.data.labels == ["0", "1", "2"]
    assert params.classifiers["model"].input.question is None
    assert params.methods == ["random", "gradient", "lime"]
    assert not any(condition.human for condition in params.conditions())
    assert said.count("is left out: ") == 4
    assert (tmp_path / "s" / ".git").is_dir()


def test_init_uses_all_that_the_data_has_and_joins_a_repository(run, tmp_path):
    subprocess.run(["git", "init", "-q"], check=True)
    files = ("--train", CORPUS / "laptop-train.csv", "--test", CORPUS / "laptop-test.csv")
    assert "left out" not in run("init", "s", *files)
    names = {each.name for each in load_params(tmp_path / "s" / "params.yaml").conditions()}
    assert {"keep-human", "drop-union", "keep-lime+asw-25"} <= names
    assert not (tmp_path / "s" / ".git").exists()
    run("init", "default")
    assert load_params(tmp_path / "default" / "params.yaml").code == "code"
