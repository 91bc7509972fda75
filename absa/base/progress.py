"""Progress with the time left, fed by whichever loop is running."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from absa.base.terminal import bar_shown, one_line, say

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)
_REDRAW_SECONDS = 0.2
_LOG_SECONDS = 15


def report(share: float) -> None:
    """Say what share of the current piece of work is done. Silent if nobody listens."""
    listener = _listener.get()
    if listener is not None:
        listener(share)


@contextmanager
def within(start: float, end: float) -> Iterator[None]:
    """What is reported inside covers only this stretch of the current piece."""
    outer = _listener.get() or (lambda share: None)
    token = _listener.set(lambda share: outer(start + share * (end - start)))
    try:
        yield
    finally:
        _listener.reset(token)
    outer(end)


class Progress:
    """Shows a bar in a terminal; in a log it adds a line now and then."""

    def __init__(self, total_cost: float) -> None:
        self._total = total_cost
        self._done = 0.0
        self._terminal = sys.stderr.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")
        self._started = self._shown = time.monotonic()

    @contextmanager
    def piece(self, title: str, cost: float) -> Iterator[None]:
        started = time.monotonic()
        pause = _REDRAW_SECONDS if self._terminal else _LOG_SECONDS
        with (self._bar if self._terminal else self._log)(title) as draw:

            def listener(share: float) -> None:
                if time.monotonic() - self._shown >= pause:
                    self._shown = time.monotonic()
                    draw(self._done + share * cost)

            token = _listener.set(listener)
            try:
                yield
            finally:
                _listener.reset(token)
        self.advance(f"{title}: done in {clock(time.monotonic() - started)}", cost)

    def advance(self, line: str, cost: float) -> None:
        self._done += cost
        self._shown = time.monotonic()
        say(self._line(line, self._done))

    @contextmanager
    def _log(self, title: str) -> Iterator[Callable[[float], None]]:
        yield lambda done: say(self._line(title, done))

    @contextmanager
    def _bar(self, title: str) -> Iterator[Callable[[float], None]]:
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
        task = bar.add_task(self._line(title, self._done), total=self._total)
        bar.update(task, completed=self._done)
        with bar_shown(bar):
            yield lambda done: bar.update(
                task, description=self._line(title, done), completed=done, refresh=True
            )

    def _line(self, title: str, done: float) -> str:
        """The time left is by the whole run. Rich's own estimate forgets all but 30 seconds."""
        share = min(done / self._total, 1.0) if self._total else 1.0
        left = clock((time.monotonic() - self._started) * (1 - share) / share) if share else "?"
        return f"{share:4.0%}, {left} left | {one_line(title)}"


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def size_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
