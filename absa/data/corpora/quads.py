"""The (target, category, polarity, opinion phrase) of ASQP and ACOS, and ASTE's triplets."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from absa.base.errors import AbsaError
from absa.data.reading import Reading, ReadOptions, filled_lines
from absa.data.words import find_phrase, nearest, split_at_spaces, words_at
from absa.records import Example, Indices

ACOS_QUAD = re.compile(r"(-?\d+),(-?\d+) (\S+) ([012]) (-?\d+),(-?\d+)")
_ACOS_LABELS = ("negative", "neutral", "positive")
_ASTE_LABELS = {"NEG": "negative", "NEU": "neutral", "POS": "positive"}


class _Quad(NamedTuple):
    target: Indices
    aspect: str
    label: str
    phrase: Indices


_LineParser = Callable[[str, tuple[str, ...], Counter[str]], Iterator[_Quad]]


def read_asqp(path: Path, options: ReadOptions) -> Reading:
    shape = "text####[[target, category, polarity, phrase], ...]"
    return _read(path, options, "####", _asqp_quads, shape)


def read_acos(path: Path, options: ReadOptions) -> Reading:
    shape = "text, a tab, and spans inside the text, as in 1,2 FOOD#QUALITY 0 3,4"
    return _read(path, options, "\t", _acos_quads, shape)


def read_aste(path: Path, options: ReadOptions) -> Reading:
    shape = "text####[([target indices], [opinion indices], 'POS'), ...] inside the text"
    return _read(path, options, "####", _aste_triplets, shape)


def _read(
    path: Path, options: ReadOptions, separator: str, parse: _LineParser, shape: str
) -> Reading:
    reading = Reading()
    for number, line in filled_lines(path, options):
        text, _, annotation = line.strip().partition(separator)
        offsets = split_at_spaces(text)
        words = words_at(text, offsets)
        try:
            quads = list(parse(annotation, words, reading.counts))
            if not words:
                raise ValueError("no text")
        except (ValueError, SyntaxError, TypeError, AttributeError, LookupError) as error:
            raise AbsaError(f"{path}, line {number}: expected {shape}.") from error
        reading.counts["sentences"] += 1
        reading.counts["sentences_without_opinion"] += not quads
        reading.examples += [
            Example(
                id=f"{number}:{index}",
                text=text,
                words=words,
                offsets=offsets,
                aspect=quad.aspect,
                label=quad.label,
                rationales=(quad.phrase,) if quad.phrase else (),
                target=quad.target,
                domain=options.domain,
                sentence=str(number),
            )
            for index, quad in enumerate(quads)
        ]
    return reading


def _asqp_quads(annotation: str, words: tuple[str, ...], counts: Counter[str]) -> Iterator[_Quad]:
    def place(phrase: str, anchor: Indices, kind: str) -> Indices:
        if phrase == "NULL":
            counts[f"{kind}_implicit"] += 1
            return ()
        places = find_phrase(words, phrase)
        counts[f"{kind}_not_found"] += not places
        counts[f"{kind}_found_twice"] += len(places) > 1
        return nearest(places, anchor) if places else ()

    for target, category, polarity, phrase in ast.literal_eval(annotation):
        target_words = place(target, (), "targets")
        aspect = category.upper().replace(" ", "#", 1)
        yield _Quad(target_words, aspect, polarity.lower(), place(phrase, target_words, "phrases"))


def _acos_quads(annotation: str, words: tuple[str, ...], counts: Counter[str]) -> Iterator[_Quad]:
    def span(start: int, end: int, kind: str) -> Indices:
        if not (start == end == -1 or 0 <= start <= end <= len(words)):
            raise ValueError("span outside the text")
        counts[f"{kind}_implicit"] += start == end
        return tuple(range(start, end))

    for field in annotation.split("\t"):
        match = ACOS_QUAD.fullmatch(field.strip())
        if match is None:
            raise ValueError("not a quadruple")
        yield _Quad(
            span(int(match[1]), int(match[2]), "targets"),
            match[3],
            _ACOS_LABELS[int(match[4])],
            span(int(match[5]), int(match[6]), "phrases"),
        )


def _aste_triplets(annotation: str, words: tuple[str, ...], _: Counter[str]) -> Iterator[_Quad]:
    """A triplet has no category, so the target's words are its aspect."""

    def span(indices: list[int]) -> Indices:
        if not 0 <= indices[0] <= indices[-1] < len(words):
            raise ValueError("span outside the text")
        return tuple(range(indices[0], indices[-1] + 1))

    for target, phrase, polarity in ast.literal_eval(annotation):
        aspect = " ".join(words[word] for word in span(target))
        yield _Quad(span(target), aspect, _ASTE_LABELS[polarity], span(phrase))
