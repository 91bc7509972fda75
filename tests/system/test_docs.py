"""The examples in the README and the docs, with the models that they name."""

import re
import shlex

import pytest

from absa.cli.main import main
from helpers import ROOT


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/explaining.md", "docs/data.md"])
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").symlink_to(ROOT / "data")
    [sample] = blocks((ROOT / "docs/data.md").read_text(), "csv")
    (tmp_path / "reviews.csv").write_text(sample)
    text = (ROOT / page).read_text()
    lines = "".join(blocks(text, "sh")).replace("\\\n", "").splitlines()
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("absa ")]
    for command in (each for each in commands if each != ["plan"]):
        main(command)
        assert any(capsys.readouterr())
    names = {}
    for code in blocks(text, "python"):
        exec(code, names)
    assert commands or "absa" in names


def test_the_readmes_example_is_three_lines_and_finds_the_deciding_word():
    [code] = blocks((ROOT / "README.md").read_text(), "python")
    assert len(code.splitlines()) == 3
    exec(code, names := {})
    [found] = names["found"]
    assert found.label == "NEGATIVE"
    assert "dreadful" in [found.words[index] for index in found.rationale]
