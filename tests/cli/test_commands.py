import json
import subprocess
import sys
from unittest.mock import Mock

import pytest

import absa
from absa.cli.main import main
from helpers import ROOT, SAMPLES, saved_classifier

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
    at_exit = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    code = f"{at_exit}; from absa.cli.main import main; main(['--help'])"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"explain", "absa.cli.main"} <= set(loaded)
    assert not {"numpy", "pydantic", "torch", "pandas", "rich", "jinja2"} & set(loaded)


def test_no_commands_help_imports_torch():
    code = "import sys, absa.cli.main as m; m.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "transformers"} & set(loaded)


@pytest.mark.parametrize(
    "given",
    [
        "INPUT --method gradient attention",
        "--method gradient attention INPUT",
        "--method gradient,attention INPUT",
        "--method gradient --method attention INPUT",
    ],
)
def test_several_methods_mean_the_same_to_both_commands(run, model, tmp_path, given):
    (tmp_path / "texts.txt").write_text("cold tea\nwarm cake\n")
    common = ("--model", model, "--json")
    lines = run("explain", *given.replace("INPUT", "tea").split(), *common).splitlines()
    found = [(row["text"], row["method"]) for row in map(json.loads, lines)]
    assert found == [("tea", "gradient"), ("tea", "attention")]
    result = json.loads(run("evaluate", *given.replace("INPUT", "texts.txt").split(), *common))
    assert result["settings"]["methods"] == ["gradient", "attention", "random"]


def test_print_shows_what_the_command_shows(run, model):
    texts = ["The tea wasn't cold.", "Warm cake"]
    found = absa.explain(model, texts)
    assert f"{found}\n" == f"{found[0]}\n{found[1]}\n" == run("explain", *texts, "--model", model)


def test_scores_that_search_printed_are_measured_by_its_ranking(run, model, tmp_path):
    texts = [f"the tea in room {number} was cold but the cake felt warm" for number in range(6)]
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    common = ("--model", model, "--json")
    (tmp_path / "own.jsonl").write_text(run("explain", "--input", "texts.txt", *common))
    flags = ["--scores", "own=own.jsonl", "--method", "search", "gated-gradient"]
    rows = json.loads(run("evaluate", "texts.txt", *flags, *common))["scores"]
    means = {row["method"]: row["mean"] for row in rows if row["measure"] == "comprehensiveness"}
    assert means["own"] == pytest.approx(means["search"], abs=1e-3)
    assert means["own"] != pytest.approx(means["gated-gradient"], abs=0.1)


def test_explain_prints_a_json_line_an_example(run, model):
    out = run(
        "explain",
        "--input",
        SAMPLES / "reviews.csv",
        "--model",
        model,
        "--question",
        "{aspect}",
        "--queries",
        16,
        "--json",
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
    command = (
        "evaluate",
        CORPUS / "laptop-test.csv",
        "--model",
        model,
        "--limit",
        40,
        "--question",
        "",
    )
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
        (["explain", "tea", "--model", "."], "there is no model in '.'"),
        (["explain", "tea", "--model", "out/models/a/1"], "dvc pull"),
        (["explain", "tea", "--html", "gone/a.html"], "cannot be written"),
        (["explain", "tea", "--export", "a.doc"], "must end in"),
        (["explain", "--input", "a.csv", "--export", "a.csv"], "is the input"),
        (["explain", "tea", "--html", "a", "--save", "./a"], "two outputs"),
        (["explain", "tea", "--html", "a" * 300], "name too long"),
        (["explain", "tea", "--model", "a", "--model", "b"], "given twice"),
        (["explain", "tea", "--sheet", "a"], "none is given"),
        (["explain", "tea", "--set", "saliency.lime.querys=9"], "Did you mean 'queries'"),
        (["evaluate", "a.csv", "--measures", "rob"], "unknown measure"),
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


def test_scores_made_elsewhere_are_matched_by_id_or_by_order(run, model, tmp_path):
    (tmp_path / "a.txt").write_text("great tea\nan awful tea\nno tea at all\n")
    explained = run(
        "explain", "--input", "a.txt", "--model", model, "--method", "gradient", "--json"
    )
    rows = explained.splitlines()
    (tmp_path / "by-id").write_text("\n".join(reversed(rows)))
    (tmp_path / "in-order").write_text(json.dumps([json.loads(row)["scores"] for row in rows]))
    (tmp_path / "short").write_text("[1, 2]\n[1, 2, 3]\n")
    command = ("evaluate", "a.txt", "--model", model, "--method", "gradient", "--limit", 2)
    flags = ("--scores", "a=by-id", "--scores", "b=in-order", "--length", "30,60", "--save", "r")
    found = json.loads(run(*command, *flags, "--measures", "sufficiency", "--json"))
    means = [score["mean"] for score in found["scores"] if score["method"] != "random"]
    assert means == pytest.approx([means[0]] * 3 + [means[3]] * 3, abs=1e-4)
    assert absa.load_result("r").to_dict() == found
    assert "Give the same --for-label" in run(*command, *flags, "--for-label", "none", status=2)
    assert "2 rows for 3 examples" in run(*command, "--scores", "a=short", status=2)


def test_the_encoding_is_for_the_taggers_file_too(run, model, tmp_path):
    (tmp_path / "b.csv").write_bytes("text,target,rationale\nbad café,café,bad\n".encode("cp1252"))
    (tmp_path / "a.txt").write_text("tea\n")
    for given in (["tea"], ["--input", "a.txt"]):
        command = (
            "explain",
            *given,
            "--model",
            model,
            "--method",
            "random",
            "--asw-train",
            "b.csv",
        )
        assert "--encoding" in run(*command, status=2)
        assert "tea" in run(*command, "--encoding", "cp1252")


@pytest.mark.parametrize("command", ["explain --input", "evaluate"])
@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("said,target,rationale\nbad tea,tea,bad\n", []),
        ("text,target,rationale,why\nbad tea,tea,tea,bad\n", ["--column", "rationale=why"]),
    ],
)
def test_flags_that_miss_the_taggers_file_are_sent_to_convert(
    run, tmp_path, command, content, flags
):
    (tmp_path / "a.txt").write_text("tea\n")
    (tmp_path / "b.csv").write_text(content)
    message = run(*command.split(), "a.txt", "--asw-train", "b.csv", *flags, status=2)
    assert "are for a.txt. To use them on b.csv, give them to `absa convert`" in message


def test_the_taggers_file_can_be_converted_beside_a_file_of_a_named_format(
    run, model, tmp_path, monkeypatch
):
    (tmp_path / "a.xls").write_text("tea\n")
    (tmp_path / "b.csv").write_text("said,target,rationale\nbad tea,tea,bad\n")
    (tmp_path / "b.jsonl").write_text(run("convert", "b.csv", "--column", "text=said"))
    monkeypatch.setattr(absa, "explain", explain := Mock(wraps=absa.explain), raising=False)
    flags = ["--input", "a.xls", "--format", "text", "--asw-train", "b.jsonl"]
    assert "tea" in run("explain", *flags, "--model", model, "--method", "random")
    assert explain.call_args.kwargs["asw_train"] == absa.read("b.csv", columns={"text": "said"})


def test_json_lines_come_out_before_the_run_ends(run, model, monkeypatch, capsys):
    def stop_at_tea(model, example):
        if "tea" in example.words:
            raise KeyboardInterrupt
        return [1]

    monkeypatch.setattr("absa.api.run._ROWS_A_SHARD", 1)
    monkeypatch.setattr("helpers.own", stop_at_tea, raising=False)
    with pytest.raises(SystemExit):
        main(["explain", "cake", "tea", "--model", model, "--method", "helpers.own", "--json"])
    assert json.loads(capsys.readouterr().out)["text"] == "cake"


def test_a_closed_pipe_does_not_cost_the_files(run, model, monkeypatch):
    def closed(*lines):
        raise BrokenPipeError

    monkeypatch.setattr("absa.cli.explain.show", closed)
    run("explain", "tea", "cake", "--model", model, "--method", "random", "--json", "--save", "a")
    assert len(absa.load_result("a")) == 2
