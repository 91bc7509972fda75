"""One line of progress with the time left, fed by whichever loop is running."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)


def report(share: float) -> None:
    """Say what share of the current piece of work is done. Silent if nobody listens."""
    listener = _listener.get()
    if listener is not None:
        listener(share)


class Progress:
    """Redraws its line in a terminal; in a log it adds a line now and then."""

    def __init__(self, total_cost: float) -> None:
        self._total = total_cost
        self._done = 0.0
        self._terminal = sys.stderr.isatty()
        self._started = self._shown = time.monotonic()

    @contextmanager
    def piece(self, title: str, cost: float) -> Iterator[None]:
        started = time.monotonic()
        token = _listener.set(lambda share: self._update(title, self._done + share * cost))
        try:
            yield
        finally:
            _listener.reset(token)
        self.advance(f"{title}: done in {clock(time.monotonic() - started)}", cost)

    def advance(self, line: str, cost: float) -> None:
        self._done += cost
        self._print(line, self._done, "\n")

    def _update(self, title: str, done: float) -> None:
        if time.monotonic() - self._shown >= (0.5 if self._terminal else 15):
            self._print(title, done, "" if self._terminal else "\n")

    def _print(self, title: str, done: float, end: str) -> None:
        self._shown = time.monotonic()
        share = min(done / self._total, 1.0) if self._total else 1.0
        left = clock((self._shown - self._started) * (1 - share) / share) if share else "?"
        line = f"{share:4.0%}, {left} left | {title}"
        if self._terminal:
            line = f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}"
        print(line, end=end, file=sys.stderr, flush=True)


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def size_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
