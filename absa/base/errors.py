"""Mistakes that a user can mend."""

import difflib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class AbsaError(Exception):
    """Bad input or settings. The message names the file, row or setting, and the mend."""


def suggest(given: str, known: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the right ones."""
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
        print(f"absa: {error}", file=sys.stderr)
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        print("absa: interrupted", file=sys.stderr)
        raise SystemExit(130) from None
