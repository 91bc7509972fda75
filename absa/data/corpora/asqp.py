"""ASQP: a text with its (target, category, polarity, opinion phrase), the phrases quoted."""

import ast
from collections.abc import Iterator
from pathlib import Path

from absa.data.corpora.quads import Quad, read_quads
from absa.data.reader import Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.words import find_phrase, nearest
from absa.records import Indices


def _read(path: Path, options: ReadOptions) -> Reading:
    shape = "text####[[target, category, polarity, phrase], ...]"
    return read_quads(path, options, "####", _quads, shape)


def _quads(annotation: str, words: tuple[str, ...], reading: Reading, place: str) -> Iterator[Quad]:
    def find(phrase: str, anchor: Indices, kind: str) -> Indices:
        if phrase == "NULL":
            reading.counts[f"{kind}_implicit"] += 1
            return ()
        found = find_phrase(words, phrase)
        if len(found) != 1:
            reading.flag(f"{kind}_found_twice" if found else f"{kind}_not_found", place)
        return nearest(found, anchor) if found else ()

    for target, category, polarity, phrase in ast.literal_eval(annotation):
        target_words = find(target, (), "targets")
        aspect = category.upper().replace(" ", "#", 1)
        yield Quad(target_words, aspect, polarity.lower(), find(phrase, target_words, "phrases"))


READER = Reader(_read, lambda file: any("####[" in line for line in file.lines))
