"""All printing goes through here, so that a user's text can never control the terminal."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

# Control codes redraw a terminal, direction overrides reorder it, and U+2028 ends a line for some
# readers. Surrogates stand for the raw bytes of a file name that is not Unicode.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)
_bar: ContextVar["Progress | None"] = ContextVar("bar", default=None)


def printable(text: str) -> str:
    """Write the characters that a terminal would obey as \\uXXXX. Tabs and line breaks stay."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Make a text printable on one line, for a title or a cell."""
    return re.sub(r"[\t\n]+", " ", printable(text))


def json_line(content: object) -> str:
    """Return JSON that reads back unchanged and is safe to print. Other Unicode stays readable."""
    return printable(json.dumps(content, ensure_ascii=False))


def show(*lines: str) -> None:
    """Print results on standard output."""
    with bar_hidden():
        print(*map(printable, lines), sep="\n", flush=True)


def say(message: str) -> None:
    """Print a remark on standard error."""
    with bar_hidden():
        print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def bar_shown(bar: "Progress") -> Iterator[None]:
    with bar_hidden():
        token = _bar.set(bar)
        try:
            _start(bar)
            yield
        finally:
            bar.stop()
            _bar.reset(token)


@contextmanager
def bar_hidden() -> Iterator[None]:
    """Take the progress bar off the screen, so that what is printed has the line to itself."""
    bar = _bar.get()
    if bar is None:
        yield
        return
    bar.stop()
    token = _bar.set(None)
    try:
        yield
    finally:
        _bar.reset(token)
        _start(bar)


def _start(bar: "Progress") -> None:
    bar.start()
    # A run that is killed could not give the cursor back.
    bar.console.show_cursor()
