"""Rows as objects with named values, from JSON or a frame."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

from absa.data.bad_rows import RowError
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.columns import Columns
from absa.data.tabular.rows import Row, add_examples, note_columns, row_examples
from absa.records import Example

# The keys that `absa convert` adds to a table's. They name words by index, not by quoting them.
BY_INDEX = ("words", "offsets", "rationales", "target", "sentence", "original")


def is_converted(keys: Mapping[str, Any] | Sequence[str]) -> bool:
    return "offsets" in keys and "words" in keys


def read_objects(
    objects: Sequence[Row],
    name: str,
    options: ReadOptions,
    reading: Reading,
    header: Sequence[str] | None = None,
) -> Reading:
    """`header` is for objects that hold only some of their table's columns."""
    indexed = {row.number: row.fields for row in objects if is_converted(row.fields)}
    plain = [without(row, BY_INDEX) if row.number in indexed else row for row in objects]

    def examples() -> Iterator[tuple[Row, Example]]:
        rows = named_fields(plain, name, options, reading, header)
        for row, example in row_examples(rows, options, reading):
            with reading.row(row.place):
                own = indexed.get(row.number)
                yield row, example if own is None else _with_own_words(example, own)

    return add_examples(reading, examples())


def without(row: Row, keys: Sequence[str]) -> Row:
    return row._replace(fields={key: v for key, v in row.fields.items() if key not in keys})


def named_fields(
    objects: Sequence[Row],
    name: str,
    options: ReadOptions,
    reading: Reading,
    header: Sequence[str] | None = None,
) -> list[Row]:
    """The same rows, with fields in place of the objects' own keys."""
    if not objects:
        return []
    if header is None:
        header = list(dict.fromkeys(key for row in objects for key in row.fields))
    places = Columns(options.columns).places(header, name)
    rows = [
        row._replace(fields={field: row.fields.get(header[at]) for field, at in places.items()})
        for row in objects
    ]
    return note_columns(header, places, rows, options, reading)


@cache
def _adapters() -> dict[str, Any]:
    # Here, because it is slow to import and the command's help needs the readers.
    from pydantic import StrictInt, TypeAdapter

    return {
        "words": TypeAdapter(tuple[str, ...]),
        "offsets": TypeAdapter(tuple[tuple[StrictInt, StrictInt], ...]),
        "rationales": TypeAdapter(tuple[tuple[StrictInt, ...], ...]),
        "target": TypeAdapter(tuple[StrictInt, ...]),
        "sentence": TypeAdapter(str),
        "original": TypeAdapter(str | None),
    }


def _with_own_words(example: Example, given: Mapping[str, Any]) -> Example:
    problem = RowError(
        "its words, offsets, rationales or target do not fit its text",
        "Write them as `absa convert` does, or remove them.",
    )
    try:
        checked = {k: _adapters()[k].validate_python(given[k]) for k in BY_INDEX if k in given}
    except ValueError as error:
        raise problem from error
    own = replace(example, **checked)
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
