"""Show progress and the time left, as reported by whichever loop is running."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from absa.base.terminal import bar_shown, one_line, say

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)
_REDRAW_SECONDS = 0.2
_LOG_SECONDS = 15


def report(share: float) -> None:
    """Report what share of the current piece of work is done, if a `Progress` is listening."""
    listener = _listener.get()
    if listener is not None:
        listener(share)


@contextmanager
def within(start: float, end: float) -> Iterator[None]:
    """Scale the shares that are reported inside the block to run from `start` to `end`."""
    outer = _listener.get() or (lambda share: None)
    token = _listener.set(lambda share: outer(start + share * (end - start)))
    try:
        yield
    finally:
        _listener.reset(token)
    outer(end)


class Progress:
    """This shows a bar in a terminal, and adds a line to a log now and then.

    The total cost may be given by kind of work. Each kind's speed is then measured apart.
    """

    def __init__(self, total_cost: float | Mapping[str, float]) -> None:
        self._totals = total_cost if isinstance(total_cost, Mapping) else {"": total_cost}
        self._done = dict.fromkeys(self._totals, 0.0)
        self._seconds = dict.fromkeys(self._totals, 0.0)
        self._terminal = sys.stderr.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")
        self._counted = self._shown = time.monotonic()

    @contextmanager
    def piece(self, title: str, cost: float, kind: str = "") -> Iterator[None]:
        """Show the progress of one piece of the work, as it is reported inside the block."""
        started = self._counted = time.monotonic()
        before = self._done[kind]
        pause = _REDRAW_SECONDS if self._terminal else _LOG_SECONDS
        with (self._bar if self._terminal else self._log)(title) as draw:

            def listener(share: float) -> None:
                if time.monotonic() - self._shown >= pause:
                    self._count(kind, before + share * cost)
                    draw()

            token = _listener.set(listener)
            try:
                yield
            finally:
                _listener.reset(token)
        self._count(kind, before + cost)
        say(self._line(f"{title}: done in {clock(time.monotonic() - started)}"))

    def advance(self, line: str, cost: float) -> None:
        """Count a piece that was done elsewhere, and say so."""
        self._count("", self._done[""] + cost)
        say(self._line(line))

    def _count(self, kind: str, done: float) -> None:
        now = time.monotonic()
        self._done[kind] = done
        self._seconds[kind] += now - self._counted
        self._counted = self._shown = now

    @contextmanager
    def _log(self, title: str) -> Iterator[Callable[[], None]]:
        yield lambda: say(self._line(title))

    @contextmanager
    def _bar(self, title: str) -> Iterator[Callable[[], None]]:
        from rich import console, progress, table

        text = table.Column(no_wrap=True, ratio=3)
        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False, table_column=text),
            progress.BarColumn(bar_width=None, table_column=table.Column(ratio=1)),
            console=console.Console(stderr=True, force_terminal=True, force_jupyter=False),
            # It fills its line, so whatever a model prints meanwhile starts on the next.
            expand=True,
            transient=True,
            auto_refresh=False,
            # Rich would send what is printed to the bar's own stream.
            redirect_stdout=False,
            redirect_stderr=False,
        )
        task = bar.add_task(self._line(title), total=1)
        bar.update(task, completed=self._share())
        with bar_shown(bar):
            yield lambda: bar.update(
                task, description=self._line(title), completed=self._share(), refresh=True
            )

    def _line(self, title: str) -> str:
        return f"{self._share():4.0%}, {self._time_left()} left | {one_line(title)}"

    def _share(self) -> float:
        total = sum(self._totals.values())
        return min(sum(self._done.values()) / total, 1.0) if total else 1.0

    def _time_left(self) -> str:
        """Estimate the time left from the whole run. Rich's own estimate uses only 30 seconds."""
        seconds = 0.0
        for kind, total in self._totals.items():
            done = self._done[kind]
            if done >= total:
                continue
            if not done:
                return "?"
            seconds += self._seconds[kind] * (total - done) / done
        return clock(seconds)


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def size_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
