"""The manual stays true to the code. tests/system runs its examples."""

import doctest
import inspect
import re
import runpy
import subprocess
import sys

import pytest

import absa
from absa.cli.main import build_parser
from helpers import ROOT

FUNCTIONS = [name for name in absa.__all__ if name.islower()]


def test_the_api_page_is_what_the_docstrings_say():
    page = runpy.run_path(str(ROOT / "docs/build.py"))["api_page"]()
    assert page == (ROOT / "docs/api.md").read_text(encoding="utf-8"), "run `make docs`"
    assert set(re.findall(r"^## absa\.(\w+)", page, re.MULTILINE)) == set(absa.__all__)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_has_every_parameter_the_result_and_an_example_that_runs(
    name, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    function = getattr(absa, name)
    parameters, returns, rest = inspect.getdoc(function).partition("\nReturns\n")
    listed = re.findall(r"^(\w[\w, ]*) : .*\n    \S", parameters, re.MULTILINE)
    assert sorted(", ".join(listed).split(", ")) == sorted(inspect.signature(function).parameters)
    assert returns
    assert ">>> " in rest
    [examples] = doctest.DocTestFinder().find(function, globs={})
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_every_flag_has_help():
    [commands] = build_parser()._subparsers._group_actions
    for name, command in commands.choices.items():
        assert [each.dest for each in command._actions if not each.help] == [], name


def test_the_site_builds_with_no_warning_and_no_dead_link(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", tmp_path]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    assert "warning" not in built.stderr.lower()
    assert "absa.audit" in (tmp_path / "docs/api.html").read_text(encoding="utf-8")
