"""The benchmark of Wang et al. 2022: texts with perturbed copies, and a file of gold rationales."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import regex

from absa.data.bad_rows import RowError, short
from absa.data.files import filled_lines
from absa.data.labels import BINARY_LABELS
from absa.data.limits import check_characters, check_filled
from absa.data.reader import Preview, Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.words import spaced
from absa.records import Example, Indices, Span

_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


def _recognises(file: Preview) -> bool:
    return any(re.match(r'\{.*"(sent_token|sent_label)":', line) for line in file.lines[:1])


def _read(path: Path, options: ReadOptions) -> Reading:
    """The file's tokens are the words, blank ones too, so that gold indices keep their meaning."""
    reading = Reading()
    examples: dict[str, Example] = {}
    originals: dict[str, str] = {}
    for number, line in filled_lines(path, options.encoding):
        with reading.row(place := f"line {number}"):
            try:
                row = json.loads(line)
                name, words = str(row["id"]), tuple(_listed(row["sent_token"]))
                check_filled("".join(words) + row["context"])
                if not (all(words) and "".join(words).strip()):
                    raise ValueError("no words")
                text, offsets = _placed(words, row["context"])
                originals |= {str(copy): name for copy in _listed(row.get("rel_ids") or [])}
            except _MALFORMED as error:
                raise RowError(
                    "expected an object with an id, a context and its list of sent_token"
                ) from error
            check_characters(text)
            if name in examples:
                raise RowError(f"the id {short(name)} is used twice")
            if text != row["context"]:
                reading.flag("texts_rebuilt_from_tokens", place)
            examples[name] = Example(
                id=name,
                text=text,
                words=words,
                offsets=offsets,
                domain=options.domain,
                sentence=name,
            )
    reading.examples = [replace(e, original=originals.get(e.id)) for e in examples.values()]
    reading.counts["pairs"] = len(originals.keys() & examples.keys())
    for name in sorted(originals.keys() - examples.keys()):
        reading.flag("copies_not_in_the_file", f"id {name}")
    return reading


def _attach_gold(examples: Sequence[Example], path: Path, options: ReadOptions) -> Reading:
    by_id, reading = {example.id: example for example in examples}, Reading()
    seen = set()
    for number, line in filled_lines(path, options.encoding):
        with reading.row(f"line {number}"):
            try:
                row = json.loads(line)
                example, label = by_id[str(row["sent_id"])], str(row["sent_label"])
                key = "rationale_ids" if "rationale_ids" in row else "rationales"
                sets = tuple(_sets(row[key]))
                inside = all(0 <= word < len(example.words) for words in sets for word in words)
                if example.id in seen or not inside:
                    raise ValueError("a repeated id, or a word outside the text")
            except _MALFORMED as error:
                raise RowError(
                    "expected the sent_id of a text, once, with its sent_label and its rationales "
                    "as lists of indices into sent_token"
                ) from error
            seen.add(example.id)
            label = BINARY_LABELS.get(label, label)
            by_id[example.id] = replace(example, label=label, rationales=sets)
    reading.counts["gold_items"] = len(seen)
    return replace(reading, examples=list(by_id.values()))


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError("not a list")
    return value


def _sets(nested: Any) -> Iterator[Indices]:
    """A later release nests the sets one level deeper, and writes the indices as strings."""
    for part in map(_listed, _listed(nested)):
        if any(isinstance(each, list) for each in part):
            yield from _sets(part)
        else:
            yield tuple(sorted({int(str(word)) for word in part}))


def _placed(words: Sequence[str], context: str) -> tuple[str, tuple[Span, ...]]:
    """The text with each word's place. Where the tokens do not spell the context, they win."""
    offsets: list[Span] = []
    at = 0
    for word in words:
        start = context.find(word, at)
        if start < 0 or context[at:start].strip():
            break
        offsets.append((start, at := start + len(word)))
    if len(offsets) == len(words) and not context[at:].strip():
        return context, tuple(offsets)
    if not regex.search(r"\p{Han}", "".join(words)):
        return spaced(words)
    ends = accumulate(map(len, words))
    return "".join(words), tuple((end - len(w), end) for end, w in zip(ends, words, strict=True))


READER = Reader(_read, _recognises, annotate=_attach_gold)
