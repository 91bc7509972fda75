"""JSON and JSON Lines: objects with the fields of a table, or plain strings."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import StrictInt, TypeAdapter, ValidationError

from absa.base.errors import AbsaError
from absa.data.reading import Reading, ReadOptions, numbered_lines, read_text
from absa.data.tabular.columns import Columns, describe_columns
from absa.data.tabular.rows import NO_WORDS, Row, add_rows
from absa.records import Example

# The keys that `absa convert` adds to a table's. They name words by index, not by quoting them.
_BY_INDEX: dict[str, TypeAdapter[Any]] = {
    "words": TypeAdapter(tuple[str, ...]),
    "offsets": TypeAdapter(tuple[tuple[StrictInt, StrictInt], ...]),
    "rationales": TypeAdapter(tuple[tuple[StrictInt, ...], ...]),
    "target": TypeAdapter(tuple[StrictInt, ...]),
    "sentence": TypeAdapter(str),
    "original": TypeAdapter(str | None),
}


def read_documents(path: Path, options: ReadOptions) -> Reading:
    columns = Columns(options.columns)
    unit, values = _values(read_text(path, options.encoding), path, columns)
    objects = {n: _object(value, f"{path}, {unit} {n}") for n, value in values.items()}
    indexed = {
        number: {key: each.pop(key) for key in _BY_INDEX if key in each}
        for number, each in objects.items()
        if "offsets" in each and "words" in each
    }
    header = list(dict.fromkeys(key for each in objects.values() for key in each))
    if not objects:
        return Reading()
    places = columns.places(header, str(path))
    rows = (
        Row(
            number,
            {
                field: _cell(each.get(header[place]), field, f"{path}, {unit} {number}")
                for field, place in places.items()
            },
        )
        for number, each in objects.items()
    )
    reading = add_rows(Reading(notes=describe_columns(header, places)), rows, path, options, unit)
    reading.examples = [
        _with_own_words(example, indexed[n], f"{path}, {unit} {n}") if n in indexed else example
        for n, example in zip(objects, reading.examples, strict=True)
    ]
    return reading


def _values(content: str, path: Path, columns: Columns) -> tuple[str, dict[int, Any]]:
    """By content, since both kinds of file are called .json."""
    lines = [(number, line) for number, line in numbered_lines(content) if line.strip()]
    if len(lines) != 1 and all(_is_whole(line) for _, line in lines[:1]):
        return "line", {number: _parse(line, path, number) for number, line in lines}
    document = _parse(content, path, 1)
    if isinstance(document, dict):
        document = _unwrapped(document, path, columns)
    return "item", dict(enumerate(document if isinstance(document, list) else [document], start=1))


def _unwrapped(document: dict[str, Any], path: Path, columns: Columns) -> Any:
    """An object is one example, or holds a list of them, or is a table by column."""
    if columns.fit(key for key, part in document.items() if isinstance(part, str)):
        return document
    lists = [part for part in document.values() if isinstance(part, list)]
    tables = [part for part in lists if part and all(isinstance(row, dict) for row in part)]
    if len(tables) == 1:
        return tables[0]
    if columns.fit(document) and all(isinstance(part, list | dict) for part in document.values()):
        return _by_column(document, path)
    return lists[0] if len(lists) == 1 else document


def _by_column(table: dict[str, Any], path: Path) -> list[Any]:
    """As pandas and Hugging Face's datasets write a table: a list or a map for each column."""
    cells = {
        name: column if isinstance(column, dict) else dict(enumerate(column))
        for name, column in table.items()
    }
    rows = next(iter(cells.values()))
    if any(column.keys() != rows.keys() for column in cells.values()):
        raise AbsaError(f"{path}: its columns differ in length. Give a list of objects.")
    return [{name: column[row] for name, column in cells.items()} for row in rows]


def _is_whole(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _parse(text: str, path: Path, first_line: int) -> Any:
    def without_repeats(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).most_common(1):
            if count > 1:
                raise AbsaError(f"{path}: an object has the key '{key}' twice. Remove one.")
        return dict(pairs)

    try:
        # pandas writes NaN for an empty cell.
        return json.loads(text, object_pairs_hook=without_repeats, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise AbsaError(f"{path}, line {line}: not valid JSON: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise AbsaError(f"{path} is nested too deeply, or has a huge number in it.") from error


def _object(value: Any, where: str) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise AbsaError(f'{where}: expected a text, or an object such as {{"text": "..."}}.')
    return value


def _cell(value: Any, field: str, where: str) -> str:
    quotes = field in ("target", "rationale")
    if quotes and isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "|".join(value) or NO_WORDS
    if isinstance(value, list | dict):
        wanted = "a phrase of the text, or a list of them" if quotes else "a string"
        raise AbsaError(f"{where}: the {field} must be {wanted}.")
    return "" if value is None else str(value)


def _with_own_words(example: Example, given: dict[str, Any], where: str) -> Example:
    problem = AbsaError(
        f"{where}: its words, offsets, rationales or target do not fit its text. "
        "Write them as `absa convert` does, or remove them."
    )
    try:
        own = replace(example, **{k: _BY_INDEX[k].validate_python(v) for k, v in given.items()})
    except ValidationError as error:
        raise problem from error
    ends = [0, *(end for span in own.offsets for end in span), len(own.text)]
    indices = own.human | set(own.target)
    if not (
        0 < len(own.words) == len(own.offsets)
        and all(left <= right for left, right in pairwise(ends))
        and all(start < end for start, end in own.offsets)
        and all(0 <= index < len(own.words) for index in indices)
    ):
        raise problem
    return own
