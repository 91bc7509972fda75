"""ACOS: a text with its (target, category, polarity, opinion phrase), the phrases by index."""

import re
from collections.abc import Iterator
from pathlib import Path

from absa.data.corpora.quads import Quad, read_quads
from absa.data.reader import Reader
from absa.data.reading import Reading, ReadOptions
from absa.records import Indices

_QUAD = re.compile(r"(-?\d+),(-?\d+) (\S+) ([012]) (-?\d+),(-?\d+)")
_LABELS = ("negative", "neutral", "positive")


def _read(path: Path, options: ReadOptions) -> Reading:
    shape = "text, a tab, and spans inside the text, as in 1,2 FOOD#QUALITY 0 3,4"
    return read_quads(path, options, "\t", _quads, shape)


def _quads(annotation: str, words: tuple[str, ...], reading: Reading, _: str) -> Iterator[Quad]:
    def span(start: int, end: int, kind: str) -> Indices:
        if not (start == end == -1 or 0 <= start <= end <= len(words)):
            raise ValueError("span outside the text")
        reading.counts[f"{kind}_implicit"] += start == end
        return tuple(range(start, end))

    for field in annotation.split("\t"):
        match = _QUAD.fullmatch(field.strip())
        if match is None:
            raise ValueError("not a quadruple")
        yield Quad(
            span(int(match[1]), int(match[2]), "targets"),
            match[3],
            _LABELS[int(match[4])],
            span(int(match[5]), int(match[6]), "phrases"),
        )


READER = Reader(_read, lambda file: any(map(_QUAD.fullmatch, file.last_cells)))
