"""Make examples of rows with named fields, for every format that has one opinion in a row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from absa.data.checks import RowError, check_characters, name_a_few, new_example, shortened
from absa.data.labels import SENTIMENTS, label_key, mapped_label
from absa.data.reading import Reading, TableRow
from absa.data.tabular.columns import column_key
from absa.data.tabular.spans import (
    is_located,
    is_whole_words,
    located_words,
    occurrence,
    quoted_words,
    span_of,
    words_between,
)
from absa.data.words import find_phrase, overlapping
from absa.records import Example, Indices


def note_columns(
    header: Sequence[str],
    places: Mapping[str, int],
    rows: list[TableRow],
    reading: Reading,
) -> list[TableRow]:
    """Note which columns are read, and drop "from" and "to" unless they hold offsets."""
    chosen = reading.options.columns
    if "start" in places and "start" not in chosen and not _hold_offsets(rows):
        places = {field: place for field, place in places.items() if field not in ("start", "end")}
        rows = [row._replace(fields={field: row.fields[field] for field in places}) for row in rows]
    renamed = [
        f"the {field} is read from '{shortened(header[place].strip())}'"
        for field, place in places.items()
        if column_key(header[place]) != field
    ]
    if renamed:
        reading.notes.append("; ".join(renamed))
    unread = [n.strip() for i, n in enumerate(header) if n.strip() and i not in places.values()]
    # A user who asked for a column to be left unread needs no warning of that.
    if any(chosen.get(column_key(name)) != "" for name in unread):
        reading.warn(f"not read: {name_a_few(unread, 20)}")
    others = {name: at for at, name in enumerate(header) if name.strip() in unread}
    return [
        row._replace(others={name: row.cells[at] for name, at in others.items()})
        if row.cells
        else row
        for row in rows
    ]


def _hold_offsets(rows: Sequence[TableRow]) -> bool:
    return any(
        (span := span_of(row.fields["start"], row.fields["end"]))
        and span[1] <= len(str(row.fields["text"]))
        for row in rows
    )


def add_rows(rows: Iterable[TableRow], reading: Reading) -> None:
    for row in rows:
        with reading.row(row.place):
            reading.add_opinion(row_example(row, reading), row)


def row_example(row: TableRow, reading: Reading) -> Example:
    """Make the example that a row's fields describe."""
    example = new_example(str(row.number), _string(row.fields.get("text"), "text"))
    name, aspect, domain = (
        _string(row.fields.get(field), field).strip() for field in ("id", "aspect", "domain")
    )
    label = _label(row, reading)
    for field, value in (("id", name), ("aspect", aspect), ("domain", domain), ("label", label)):
        check_characters(value, f"the {field}")
    example = replace(
        example,
        id=name or example.id,
        aspect=aspect or None,
        label=label or None,
        domain=domain or None,
    )
    if target := _target(example, row, reading):
        example = replace(example, target=target)
    if is_located(located := row.fields.get("rationale")):
        if words := located_words(example, located, "rationale", reading):
            example = replace(example, rationales=(words,))
    elif (cell := _quotes(row, "rationale")) != "":
        words = quoted_words(example, cell, "rationale", reading)
        example = replace(example, rationales=(words,))
    return example


def _string(value: Any, field: str) -> str:
    if isinstance(value, list | dict | bytes):
        raise RowError(f"the {field} must be a string", "Give one value, or another column.")
    return "" if value is None else str(value)


def _quotes(row: TableRow, field: str) -> str | list[str]:
    value = row.fields.get(field)
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return value
    if isinstance(value, list | dict):
        raise RowError(f"the {field} must be a phrase of the text, or a list of them")
    return _string(value, field).strip()


def _label(row: TableRow, reading: Reading) -> str:
    """Return a row's label. From a list of labels, which may have topics, take the sentiment."""
    value = row.fields.get("label")
    if not isinstance(value, list):
        return _string(value, "label").strip()
    given = [_string(each, "label") for each in value]
    reading.tags.update(map(label_key, given))
    labels = {new: old for old in given if (new := mapped_label(old, reading.options.label_map))}
    if len(labels) < 2:
        return next(iter(labels.values()), "")
    if len(sentiments := SENTIMENTS & labels.keys()) != 1:
        raise RowError(
            f"it has several labels: {name_a_few(labels.values())}",
            "Keep one, or drop a label everywhere with --label-map LABEL=",
        )
    reading.flag("texts_with_several_labels", "only the sentiment is read")
    return labels[min(sentiments)]


def _target(example: Example, row: TableRow, reading: Reading) -> Indices:
    if is_located(located := row.fields.get("target")):
        return located_words(example, located, "target", reading)
    cell = _quotes(row, "target")
    ordinal = _string(row.fields.get("ordinal"), "ordinal").strip()
    if ordinal and isinstance(cell, str) and (quote := cell or example.aspect or ""):
        return occurrence(example, quote, ordinal)
    start, end = (_string(row.fields.get(field), field).strip() for field in ("start", "end"))
    span = span_of(start, end) if start or end else (0, 0)
    if span is None:
        raise RowError(
            f"the offsets '{shortened(start)}' and '{shortened(end)}' are not whole numbers",
            "Correct them, or leave them unread with --column start=",
        )
    # An implicit target is written as 0 to 0, or -1 to -1.
    if span[0] == span[1] or isinstance(cell, list):
        return quoted_words(example, cell, "target", reading) if cell else ()
    quote = cell or example.aspect or ""
    if not cell and is_whole_words(example, span):
        # The aspect may be a category, which the offsets do not point to.
        stated = set(overlapping(example.offsets, *span))
        if all(map(stated.isdisjoint, find_phrase(example.words, quote))):
            quote = ""
    return words_between(example, span, quote, "target", reading)
