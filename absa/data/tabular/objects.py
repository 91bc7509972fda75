"""Read rows that are objects with named values, from JSON or a frame."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from absa.data.checks import MOST_WORDS, RowError, check_length
from absa.data.reading import Reading, TableRow
from absa.data.tabular.columns import Columns
from absa.data.tabular.rows import note_columns, row_example
from absa.records import Example

# The keys that `absa convert` adds to a table's. They name words by index, not by quoting them.
CONVERTED_KEYS = ("words", "offsets", "rationales", "target", "sentence", "original")


def is_converted(keys: Collection[str]) -> bool:
    """Say whether these are the keys of an example that `absa convert` wrote."""
    return "offsets" in keys and "words" in keys


def add_objects(objects: Sequence[TableRow], reading: Reading, header: Sequence[str] = ()) -> None:
    """Add an example for each object. `header` is for objects that hold only some columns."""
    tabular = [without(row, CONVERTED_KEYS) if is_converted(row.fields) else row for row in objects]
    for given, row in zip(objects, named_fields(tabular, reading, header), strict=True):
        with reading.row(row.place):
            example = row_example(row, reading)
            if is_converted(given.fields):
                example = _with_own_words(example, given.fields)
                reading.add_opinion(example, row, example.sentence)
            else:
                reading.add_opinion(example, row)


def without(row: TableRow, keys: Sequence[str]) -> TableRow:
    return row._replace(fields={key: v for key, v in row.fields.items() if key not in keys})


def named_fields(
    objects: Sequence[TableRow], reading: Reading, header: Sequence[str] = ()
) -> list[TableRow]:
    """Return the same rows, with the names of fields in place of the objects' own keys."""
    if not objects:
        return []
    header = header or list(dict.fromkeys(key for row in objects for key in row.fields))
    places = Columns(reading.options.columns).places(header, reading.name)
    others = [key for at, key in enumerate(header) if at not in places.values()]
    rows = [
        row._replace(
            fields={field: row.fields.get(header[at]) for field, at in places.items()},
            others={key: row.fields.get(key) for key in others},
        )
        for row in objects
    ]
    return note_columns(header, places, rows, reading)


@cache
def _example_type() -> Any:
    # Here, because it is slow to import and the command's help needs the readers.
    from pydantic import TypeAdapter

    return TypeAdapter(Example)


def _with_own_words(example: Example, given: Mapping[str, Any]) -> Example:
    problem = RowError(
        "its words, offsets, rationales or target do not fit its text",
        "Write them as `absa convert` does, or remove them.",
    )
    fields = vars(example) | {"sentence": ""} | {k: given[k] for k in CONVERTED_KEYS if k in given}
    try:
        # As JSON, where pydantic's strict mode takes a list for a tuple.
        own: Example = _example_type().validate_json(json.dumps(fields), strict=True)
    except (TypeError, ValueError) as error:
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
    check_length(len(own.words), MOST_WORDS, "words")
    return own
