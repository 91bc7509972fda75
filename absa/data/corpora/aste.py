"""ASTE: a text with its (target, opinion phrase, polarity), the phrases by index."""

import ast
from collections.abc import Iterator
from pathlib import Path

from absa.data.corpora.quads import Quad, read_quads
from absa.data.reader import Reader
from absa.data.reading import Reading, ReadOptions
from absa.records import Indices

_LABELS = {"NEG": "negative", "NEU": "neutral", "POS": "positive"}


def _read(path: Path, options: ReadOptions) -> Reading:
    shape = "text####[([target indices], [opinion indices], 'POS'), ...] inside the text"
    return read_quads(path, options, "####", _triplets, shape)


def _triplets(annotation: str, words: tuple[str, ...], *_: object) -> Iterator[Quad]:
    """A triplet has no category, so the target's words are its aspect."""

    def span(indices: list[int]) -> Indices:
        if not 0 <= indices[0] <= indices[-1] < len(words):
            raise ValueError("span outside the text")
        return tuple(range(indices[0], indices[-1] + 1))

    for target, phrase, polarity in ast.literal_eval(annotation):
        aspect = " ".join(words[word] for word in span(target))
        yield Quad(span(target), aspect, _LABELS[polarity], span(phrase))


READER = Reader(_read, lambda file: any("####[([" in line for line in file.lines))
