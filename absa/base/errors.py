"""Report the mistakes that a user can correct."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from absa.base.terminal import printable, say


class AbsaError(Exception):
    """Bad input or settings raise this. It names the file, row or setting, and what to do."""

    def __str__(self) -> str:
        # It quotes the user's file, and in a program it is shown by a traceback.
        return printable(super().__str__())


def suggest(given: str, known: Iterable[str]) -> str:
    """Return a sentence that points from a wrong name to the right ones."""
    names = list(known)
    close = difflib.get_close_matches(given, names, n=1)
    if close:
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "None is defined."


@contextmanager
def plain_errors() -> Iterator[None]:
    """End a program on a user's mistake with one message and status 2."""
    try:
        yield
    except (AbsaError, OSError) as error:
        say(f"absa: {error}")
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        say("absa: interrupted")
        raise SystemExit(130) from None
