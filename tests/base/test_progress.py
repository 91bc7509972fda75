import io
import re
import sys
import time

import pytest
from rich.cells import cell_len

from absa.base.progress import Progress, report, say
from absa.base.terminal import show

ERASE = "\x1b[2K"


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def lines(self):
        """What is left on the screen, for the codes that erase a line and go up one."""
        lines = [""]
        for part in re.split(r"(\n|\r|\x1b\[[\d;?]*[A-Za-z])", self.getvalue()):
            if part == "\n":
                lines.append("")
            elif part == ERASE:
                lines[-1] = ""
            elif part == "\x1b[1A":
                assert not lines.pop()
            elif not part.startswith(("\x1b", "\r")):
                lines[-1] += part
        return lines


@pytest.fixture
def wait(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "monotonic", lambda: sum(waits))
    return waits.append


@pytest.fixture
def terminal(monkeypatch):
    """Called in the test, because pytest puts its own streams back after a fixture."""

    def attach(*streams):
        screen = Terminal()
        for name in streams:
            monkeypatch.setattr(sys, name, screen)
        return screen

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "60")
    return attach


def test_a_log_gets_a_line_every_15_seconds_and_one_at_the_end(wait, capsys):
    with Progress(4).piece("lime\nseed 1", 2):
        for step in range(1, 5):
            wait(10)
            report(step / 5)
    report(1)
    assert capsys.readouterr().err.splitlines() == [
        " 20%, 1:20 left | lime seed 1",
        " 40%, 1:00 left | lime seed 1",
        " 50%, 0:40 left | lime seed 1: done in 0:40",
    ]


def test_the_bar_fills_one_line_and_its_title_is_text(wait, terminal):
    screen = terminal("stderr")
    with Progress(1).piece("[red]\x1b[2J" + "long " * 30, 1):
        wait(7)
        report(0.5)
        [line] = screen.lines()
    assert line.startswith(r" 50%, 0:07 left | [red]\u001b[2J")
    assert "━" in line
    assert cell_len(line) == 60


def test_results_stay_on_standard_output_while_a_bar_is_shown(wait, terminal, capsys):
    screen, stdout = terminal("stderr"), sys.stdout
    with Progress(1).piece("lime", 1):
        assert sys.stdout is stdout
        print("one")
        show("two")
    assert capsys.readouterr().out == "one\ntwo\n"
    assert screen.lines() == ["100%, 0:00 left | lime: done in 0:00", ""]


def test_nothing_shares_a_line_with_a_bar_and_a_failure_leaves_none(wait, terminal):
    screen = terminal("stdout", "stderr")

    def work():
        with Progress(1).piece("outer", 1):
            show("a result")
            with Progress(1).piece("inner", 1):
                say("a remark")
            assert "| outer" in screen.lines()[-1]
            # A run that is killed now must not leave the cursor hidden.
            assert re.findall(r"\?25(.)", screen.getvalue())[-1] == "h"
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        work()
    assert screen.lines() == ["a result", "a remark", "100%, 0:00 left | inner: done in 0:00", ""]
