"""Sentences with an aspect or opinion tag on each character, as in SKEP's demonstration data."""

import re
from pathlib import Path

from absa.data.bad_rows import RowError
from absa.data.files import filled_lines
from absa.data.limits import checked_words
from absa.data.reader import Preview, Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.words import overlapping, words_at
from absa.records import Example

_LETTERS = {"O": "-", "B-Aspect": "A", "I-Aspect": "a", "B-Opinion": "O", "I-Opinion": "o"}
_TAGS = frozenset(_LETTERS)
# An inside tag with nothing before it starts a span too.
_SPAN = re.compile("[Aa]a*|[Oo]o*")


def _recognises(file: Preview) -> bool:
    return any(_TAGS.issuperset(cell.split()) and " " in cell for cell in file.last_cells)


def _read(path: Path, options: ReadOptions) -> Reading:
    reading = Reading()
    for number, line in filled_lines(path, options.encoding):
        with reading.row(f"line {number}"):
            reading.examples += _examples(number, line, options)
            reading.counts["sentences"] += 1
    return reading


def _examples(number: int, line: str, options: ReadOptions) -> list[Example]:
    """The tags do not link aspects with opinions, so each span is an example of its own."""
    text, _, cell = line.rstrip().rpartition("\t")
    tags = cell.split()
    if len(tags) != len(text) or not _TAGS.issuperset(tags):
        raise RowError(
            f"expected the text, a tab, and for each character one of {', '.join(_LETTERS)}"
        )
    offsets = checked_words(text)
    spans = [
        (found[0][0] in "Aa", overlapping(offsets, *found.span()))
        for found in _SPAN.finditer("".join(_LETTERS[tag] for tag in tags))
    ]
    return [
        Example(
            id=f"{number}:{index}",
            text=text,
            words=words_at(text, offsets),
            offsets=offsets,
            rationales=(() if is_aspect else words,),
            target=words if is_aspect else (),
            domain=options.domain,
            sentence=str(number),
        )
        for index, (is_aspect, words) in enumerate(spans or [(False, ())])
    ]


READER = Reader(_read, _recognises)
