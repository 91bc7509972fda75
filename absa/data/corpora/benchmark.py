"""The benchmark of Wang et al. 2022: texts with perturbed copies, and a file of gold rationales."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import regex

from absa.base.errors import AbsaError
from absa.data.corpora.sst import BINARY_LABELS
from absa.data.limits import check_characters
from absa.data.reading import Reading, ReadOptions, filled_lines
from absa.data.words import spaced
from absa.records import Example, Indices, Span

_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


def read_benchmark(path: Path, options: ReadOptions) -> Reading:
    """The file's tokens are the words, blank ones too, so that gold indices keep their meaning."""
    reading = Reading()
    examples: dict[str, Example] = {}
    originals: dict[str, str] = {}
    for number, line in filled_lines(path, options):
        where = f"{path}, line {number}"
        try:
            row = json.loads(line)
            name, words = str(row["id"]), tuple(_listed(row["sent_token"]))
            if not (all(words) and "".join(words).strip()):
                raise ValueError("no words")
            text, offsets = _placed(words, row["context"])
            originals |= {str(copy): name for copy in _listed(row.get("rel_ids") or [])}
        except _MALFORMED as error:
            raise AbsaError(
                f"{where}: expected an object with an id, a context and its list of sent_token."
            ) from error
        check_characters(text, where)
        if name in examples:
            raise AbsaError(f"{where}: the id {name} is used twice.")
        reading.counts["texts_rebuilt_from_tokens"] += text != row["context"]
        examples[name] = Example(
            id=name, text=text, words=words, offsets=offsets, domain=options.domain, sentence=name
        )
    reading.examples = [replace(e, original=originals.get(e.id)) for e in examples.values()]
    reading.counts["pairs"] = len(originals.keys() & examples.keys())
    reading.counts["copies_not_in_the_file"] = len(originals.keys() - examples.keys())
    return reading


def attach_gold(examples: Sequence[Example], path: Path, options: ReadOptions) -> Reading:
    by_id = {example.id: example for example in examples}
    seen = set()
    for number, line in filled_lines(path, options):
        try:
            row = json.loads(line)
            example, label = by_id[str(row["sent_id"])], str(row["sent_label"])
            sets = tuple(_sets(row["rationale_ids" if "rationale_ids" in row else "rationales"]))
            inside = all(0 <= word < len(example.words) for words in sets for word in words)
            if example.id in seen or not inside:
                raise ValueError("a repeated id, or a word outside the text")
        except _MALFORMED as error:
            raise AbsaError(
                f"{path}, line {number}: expected the sent_id of a text, once, with its sent_label "
                "and its rationales as lists of indices into sent_token."
            ) from error
        seen.add(example.id)
        by_id[example.id] = replace(example, label=BINARY_LABELS.get(label, label), rationales=sets)
    return Reading(list(by_id.values()), Counter(gold_items=len(seen)))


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
