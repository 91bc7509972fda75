"""Sentences with an aspect or opinion tag on each character, as in SKEP's demonstration data."""

import re
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.limits import checked_words
from absa.data.reading import Reading, ReadOptions, filled_lines
from absa.data.words import overlapping, words_at
from absa.records import Example

_LETTERS = {"O": "-", "B-Aspect": "A", "I-Aspect": "a", "B-Opinion": "O", "I-Opinion": "o"}
TAGS = frozenset(_LETTERS)
# An inside tag with nothing before it starts a span too.
_SPAN = re.compile("[Aa]a*|[Oo]o*")


def read_bio(path: Path, options: ReadOptions) -> Reading:
    """The tags do not link aspects with opinions, so each span is an example of its own."""
    reading = Reading()
    for number, line in filled_lines(path, options):
        where = f"{path}, line {number}"
        text, _, cell = line.rstrip().rpartition("\t")
        tags = cell.split()
        if len(tags) != len(text) or not TAGS.issuperset(tags):
            raise AbsaError(
                f"{where}: expected the text, a tab, and for each character one of "
                f"{', '.join(_LETTERS)}."
            )
        offsets = checked_words(text, where)
        spans = [
            (found[0][0] in "Aa", overlapping(offsets, *found.span()))
            for found in _SPAN.finditer("".join(_LETTERS[tag] for tag in tags))
        ]
        reading.counts["sentences"] += 1
        reading.examples += [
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
    return reading
