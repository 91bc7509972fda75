"""Find the words that a cell points to, by quoting them or by their offsets."""

import re
from collections.abc import Sequence
from typing import TypeGuard

from absa.data.checks import RowError, shortened
from absa.data.reading import Reading
from absa.data.words import find_phrase, fold, nearest, overlapping
from absa.records import Example, Indices, Span

NO_WORDS = "-"
_TWICE = "the one nearest the target is taken, or else the first"


def quoted_words(
    example: Example, cell: str | Sequence[str], field: str, reading: Reading
) -> Indices:
    """Find the words of a list of phrases, or of one string with a bar between its phrases."""
    if cell == NO_WORDS or (field == "target" and cell == "NULL"):
        return ()
    if isinstance(cell, str):
        cell = [cell] if cell in example.text else cell.split("|")
    marked: set[int] = set()
    for phrase in filter(None, map(str.strip, cell)):
        found = _occurrences(example, phrase)
        if not found:
            raise RowError(
                f"the {field} {shortened(phrase)!r} is not in the text",
                "Copy its words exactly, with | between separate phrases. If that column holds "
                f"something else, say what, as in --column label={field}, or leave it unread "
                f"with --column {field}=",
            )
        unused = [words for words in found if not marked.issuperset(words)] or found
        if not example.target:
            # With no target to go by, capitals tell "Good" from "good".
            unused = [words for words in unused if phrase in text_of(example, words)] or unused
        chosen = nearest(unused, example.target)
        if len(found) > 1:
            reading.flag(f"{field}s_found_twice", _TWICE)
        if fold(text_of(example, chosen)) != fold(phrase):
            reading.flag(f"{field}s_widened_to_whole_words")
        marked.update(chosen)
    return tuple(sorted(marked))


def span_of(start: object, end: object) -> Span | None:
    """Return the span if both ends are whole numbers, which may be saved as 4.0 or "4"."""
    first, last = (re.fullmatch(r"\s*(-?\d{1,9})(\.0*)?\s*", str(each)) for each in (start, end))
    return (int(first[1]), int(last[1])) if first and last else None


def words_between(
    example: Example, span: Span, quote: str, field: str, reading: Reading
) -> Indices:
    """Return the words at the offsets or, if they are not the quoted ones, the nearest that are."""
    start, end = span
    inside = 0 <= start < end <= len(example.text)
    stated = overlapping(example.offsets, start, end)
    if inside and stated and (not quote or fold(example.text[start:end]) == fold(quote)):
        return stated
    found = _occurrences(example, quote) if quote else []
    if not found:
        what = f"{shortened(quote)!r} is not" if quote else "has no words"
        raise RowError(
            f"the {field} {what} at {start} to {end} in the text",
            "Offsets count characters from 0, and the end is not included.",
        )
    reading.flag(f"{field}s_with_wrong_offsets", "the nearest such words are taken")
    return nearest(found, stated)


def is_located(cell: object) -> TypeGuard[list[list[str]]]:
    """Say whether a cell has quotes and their offsets, as in [["room"], ["18:22"]]."""
    match cell:
        case [list(quotes), list(spans)] if len(quotes) == len(spans):
            return all(isinstance(each, str) for each in (*quotes, *spans))
    return False


def located_words(example: Example, cell: list[list[str]], field: str, reading: Reading) -> Indices:
    marked: set[int] = set()
    for quote, offsets in zip(*cell, strict=True):
        start, _, end = offsets.partition(":")
        if (span := span_of(start, end)) is None:
            raise RowError(
                f"the {field}'s offsets '{shortened(offsets)}' are not written as START:END"
            )
        marked.update(words_between(example, span, quote, field, reading))
    return tuple(sorted(marked))


def occurrence(example: Example, quote: str, ordinal: str) -> Indices:
    """Return the words of one occurrence. As in SetFit, those inside other words count too."""
    starts = [each.start() for each in re.finditer(f"(?={re.escape(quote)})", example.text)]
    start = {str(n): at for n, at in enumerate(starts)}.get(ordinal.removesuffix(".0"))
    if start is None:
        raise RowError(
            f"the text has no occurrence {shortened(ordinal)} of {shortened(quote)!r}",
            "An ordinal counts from 0. To leave that column unread, give --column ordinal=",
        )
    return overlapping(example.offsets, start, start + len(quote))


def is_whole_words(example: Example, span: Span) -> bool:
    words = overlapping(example.offsets, *span) if span[1] <= len(example.text) else ()
    return bool(words) and text_of(example, words) == example.text[slice(*span)].strip()


def _occurrences(example: Example, phrase: str) -> list[Indices]:
    """Find each occurrence of a phrase, which may start or end anywhere in a word."""
    if found := find_phrase(example.words, phrase):
        return found
    letters = re.finditer(re.escape(phrase), example.text)
    return [words for each in letters if (words := overlapping(example.offsets, *each.span()))]


def text_of(example: Example, words: Indices) -> str:
    return example.text[example.offsets[words[0]][0] : example.offsets[words[-1]][1]]
