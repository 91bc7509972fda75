"""The examples in the README and the docs, with the models that they name."""

import json
from pathlib import Path

import pytest

from absa.study.params import load_params
from documented import blocks, examples, run_page
from helpers import ROOT

TEXTS = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
}
# How each kind of file starts.
OUTPUTS = {
    "--html": (b"<!doctype html",),
    "--eraser": (b"{",),
    "--save": (b"{",),
    "--latex": (b"\\begin{table}",),
    "--export": (b"\xef\xbb\xbf", b"pk"),
}


@pytest.mark.parametrize("page", [page for page, text in TEXTS.items() if examples(text)])
def test_the_examples_give_what_they_ask_for(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command, printed in run_page(TEXTS[page], TEXTS["docs/data.md"]).commands:
        files = {flag: command[command.index(flag) + 1] for flag in OUTPUTS if flag in command}
        for flag, name in files.items():
            assert Path(name).read_bytes().lower().startswith(OUTPUTS[flag]), command
        if command[0] == "init":
            assert load_params(Path(command[1], "params.yaml")).code == "code"
        elif command[0] == "convert" or "--json" in command:
            assert {type(json.loads(line)) for line in printed.splitlines()} == {dict}, command
        elif command[0] == "evaluate":
            assert "random" in printed, command
        elif command[0] == "explain" and not files:
            assert "[" in printed, f"no word is marked: {command}"
        else:
            assert files or printed, command


def test_the_readmes_example_is_three_lines_and_finds_the_deciding_word():
    code = blocks(TEXTS["README.md"], "python")[0]
    assert len(code.splitlines()) == 3
    exec(code, names := {})
    [found] = names["found"]
    assert found.label == "NEGATIVE"
    assert "dreadful" in [found.words[index] for index in found.rationale]
