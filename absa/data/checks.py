"""The limits on a text, and the errors that name a row which cannot be used."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from absa.base.errors import AbsaError
from absa.base.terminal import one_line
from absa.data.words import split_words, words_at
from absa.records import Example, Span

MOST_LISTED = 10
_WRONG_SHAPE = (AttributeError, LookupError, RecursionError, SyntaxError, TypeError, ValueError)


class RowError(AbsaError):
    """Describes a problem with one row. `Reading.row` catches it and adds the row's place."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(f"{problem}. {hint}".strip())
        self.problem, self.hint = problem, hint


class BlankTextError(RowError):
    pass


class LongTextError(RowError):
    pass


class BadRow(NamedTuple):
    place: str
    problem: str
    hint: str = ""


@contextmanager
def expecting(shape: str) -> Iterator[None]:
    """Turn Python's errors on a row of the wrong shape into one that describes the right shape."""
    try:
        yield
    except _WRONG_SHAPE as error:
        raise RowError(f"expected {shape}") from error


def refuse(name: str, rows: Sequence[BadRow]) -> None:
    """Raise one error that lists the bad rows, if there are any, and gives each hint once."""
    if not rows:
        return
    if len(rows) == 1:
        [(place, problem, hint)] = rows
        where = f"{name}, {place}" if name else place
        raise AbsaError(one_line(f"{where}: {problem}. {hint}".strip()))
    listed, rest = rows[:MOST_LISTED], rows[MOST_LISTED:]
    lines = [f"{name or 'the input'} has {len(rows):,} problems:"]
    lines += [f"  {place}: {problem}." for place, problem, _ in listed]
    if rest:
        lines.append(f"  Also {name_a_few(row.place for row in rest)}.")
    lines += dict.fromkeys(row.hint for row in listed if row.hint)
    raise AbsaError("\n".join(map(one_line, lines)))


def name_a_few(names: Iterable[str], most: int = MOST_LISTED) -> str:
    """Join the first few names for a message, and count the rest."""
    every = list(names)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(shortened, every[:most])) + more


def shortened(text: str) -> str:
    """Cut a text to one line of at most 60 characters, for a message."""
    return one_line(text if len(text) <= 60 else f"{text[:57]}...")


MOST_BYTES = 256 * 2**20
MOST_CHARACTERS = 100_000
MOST_WORDS = 10_000
# As in Excel.
MOST_COLUMNS = 16_384
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")

Splitter = Callable[[str], tuple[Span, ...]]


def check_size(size: int, what: str, *, or_more: bool = False) -> None:
    if size > MOST_BYTES:
        amount = f"over {size // 2**20:,}" if or_more else f"{size / 2**20:,.0f}"
        raise AbsaError(
            f"{what} has {amount} MB, and the limit is {MOST_BYTES // 2**20}. "
            "Split it, or take a sample."
        )


def check_length(count: int, most: int, unit: str, what: str = "the text") -> None:
    if count > most:
        raise LongTextError(f"{what} has {count:,} {unit}, and the limit is {most:,}", "Split it.")


def check_characters(text: str, what: str = "the text") -> None:
    """Refuse a text that has too many characters, or half of one."""
    check_length(len(text), MOST_CHARACTERS, "characters", what)
    if broken := _HALF_CHARACTER.search(text):
        raise RowError(
            f"character {broken.start() + 1} of {what} is not valid Unicode ({broken[0]!a}), "
            "as when an emoji is cut in half",
            "Remove it.",
        )


def checked_words(
    text: str, what: str = "the text", split: Splitter = split_words
) -> tuple[Span, ...]:
    """Return the offsets of a text's words, and refuse a text that is blank or too long."""
    check_characters(text, what)
    offsets = split(text)
    if not offsets or text.isspace():
        raise BlankTextError(f"{what} is empty", "Fill it in or remove it.")
    check_length(len(offsets), MOST_WORDS, "words", what)
    return offsets


def new_example(name: str, text: str, split: Splitter = split_words) -> Example:
    """Check a text and make an example of it. A format with words of its own gives `split`."""
    offsets = checked_words(text, split=split)
    words = words_at(text, offsets)
    return Example(id=name, text=text, words=words, offsets=offsets, sentence=name)
