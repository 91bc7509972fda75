"""Read the benchmark of Wang et al. 2022: texts, perturbed copies and a file of gold rationales."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from absa.data.checks import RowError, expecting, new_example, shortened
from absa.data.files import filled_lines
from absa.data.labels import BINARY_LABELS
from absa.data.reading import Preview, Reader, Reading
from absa.data.words import is_chinese, join_words
from absa.records import Example, Indices, Span

_TEXT_SHAPE = "an object with an id, a context and its list of sent_token"
_GOLD_SHAPE = (
    "the sent_id of a text, once, with its sent_label and its rationales as lists of indices into "
    "sent_token"
)


def _recognises(file: Preview) -> bool:
    return any(re.match(r'\{.*"(sent_token|sent_label)":', line) for line in file.lines[:1])


def _read(path: Path, reading: Reading) -> None:
    examples: dict[str, Example] = {}
    originals: dict[str, str] = {}
    for number, line in filled_lines(path, reading.options.encoding):
        with reading.row(f"line {number}"), expecting(_TEXT_SHAPE):
            row = json.loads(line)
            example = _example(row)
            originals |= {str(copy): example.id for copy in _listed(row.get("rel_ids") or [])}
            if example.id in examples:
                raise RowError(f"the id {shortened(example.id)} is used twice")
            if example.text != row["context"]:
                reading.flag("texts_rebuilt_from_tokens")
            examples[example.id] = example
    reading.examples = [replace(e, original=originals.get(e.id)) for e in examples.values()]
    reading.counts["pairs"] = len(originals.keys() & examples.keys())
    for name in sorted(originals.keys() - examples.keys()):
        reading.flag("copies_not_in_the_file", place=f"id {name}")


def _example(row: Mapping[str, Any]) -> Example:
    """Take the row's tokens as words, blank ones too, so that gold indices keep their meaning."""
    words, context = _listed(row["sent_token"]), row["context"]
    letters = "".join(words).strip()
    # A row that is blank throughout is skipped like any blank text.
    if (letters or context.strip()) and not (letters and all(words)):
        raise ValueError("no words")
    text, offsets = _text_and_offsets(words, context)
    return new_example(str(row["id"]), text, lambda _: offsets)


def _attach_gold(examples: Sequence[Example], path: Path, reading: Reading) -> None:
    by_id, seen = {example.id: example for example in examples}, set()
    for number, line in filled_lines(path, reading.options.encoding):
        with reading.row(f"line {number}"), expecting(_GOLD_SHAPE):
            row = json.loads(line)
            example, label = by_id[str(row["sent_id"])], str(row["sent_label"])
            sets = tuple(_sets(row["rationale_ids" if "rationale_ids" in row else "rationales"]))
            inside = all(0 <= word < len(example.words) for words in sets for word in words)
            if example.id in seen or not inside:
                raise ValueError("a repeated id, or a word outside the text")
            seen.add(example.id)
            label = BINARY_LABELS.get(label, label)
            by_id[example.id] = replace(example, label=label, rationales=sets)
    reading.counts["gold_items"] = len(seen)
    reading.examples = list(by_id.values())


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError("not a list")
    return value


def _sets(nested: Any) -> Iterator[Indices]:
    """Yield each rationale. A later release nests them deeper, and writes indices as strings."""
    for part in map(_listed, _listed(nested)):
        if any(isinstance(each, list) for each in part):
            yield from _sets(part)
        else:
            yield tuple(sorted({int(str(word)) for word in part}))


def _text_and_offsets(words: Sequence[str], context: str) -> tuple[str, tuple[Span, ...]]:
    """Find the words in the context, or build a text of them if they do not spell it."""
    offsets: list[Span] = []
    at = 0
    for word in words:
        start = context.find(word, at)
        if start < 0 or context[at:start].strip():
            break
        offsets.append((start, at := start + len(word)))
    if len(offsets) == len(words) and not context[at:].strip():
        return context, tuple(offsets)
    if not is_chinese("".join(words)):
        return join_words(words)
    ends = accumulate(map(len, words))
    return "".join(words), tuple((end - len(w), end) for end, w in zip(ends, words, strict=True))


READER = Reader(_read, _recognises, annotate=_attach_gold)
