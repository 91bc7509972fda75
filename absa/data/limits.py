"""What is refused before any work, so that a wrong file fails quickly."""

import re

from absa.base.errors import AbsaError
from absa.data.words import split_words
from absa.records import Span

MOST_BYTES = 256 * 2**20
MOST_CHARACTERS = 100_000
MOST_WORDS = 10_000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def check_size(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise AbsaError(
            f"{what} has {size / 2**20:,.0f} MB, and the limit is {MOST_BYTES // 2**20}. "
            "Split it, or take a sample."
        )


def check_length(count: int, most: int, unit: str, where: str) -> None:
    if count > most:
        raise AbsaError(
            f"{where}: the text has {count:,} {unit}, and the limit is {most:,}. Split it."
        )


def check_characters(text: str, where: str) -> None:
    check_length(len(text), MOST_CHARACTERS, "characters", where)
    if broken := _HALF_CHARACTER.search(text):
        raise AbsaError(
            f"{where}: character {broken.start() + 1} is not valid Unicode "
            f"({broken[0]!a}), as when an emoji is cut in half. Remove it."
        )


def checked_words(text: str, where: str) -> tuple[Span, ...]:
    """The offsets of a user's text, which must have at least one word."""
    check_characters(text, where)
    offsets = split_words(text)
    if not offsets:
        raise AbsaError(f"{where}: the text is empty. Fill it in or remove it.")
    check_length(len(offsets), MOST_WORDS, "words", where)
    return offsets
