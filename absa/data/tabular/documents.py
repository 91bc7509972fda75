"""Read JSON and JSON Lines that hold objects with the fields of a table, or plain strings."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError
from absa.data.checks import RowError, shortened
from absa.data.files import numbered_lines, read_text
from absa.data.reading import Reader, Reading, TableRow
from absa.data.tabular.columns import Columns, column_key
from absa.data.tabular.objects import add_objects, without
from absa.data.tabular.spans import is_located

# In a list of opinions these can mean nothing else, unlike in a table's header.
_IN_AN_OPINION = {"term": "target", "category": "aspect"}


def _read(path: Path, reading: Reading) -> None:
    add_objects(_row_per_opinion(json_objects(path, reading), reading), reading)


def _row_per_opinion(objects: list[TableRow], reading: Reading) -> list[TableRow]:
    """Turn texts that have no label, but a list of labelled opinions, into the rows of a table."""
    columns = Columns(reading.options.columns)
    if columns.names_a_field({key for row in objects for key in row.fields}, ["label"]):
        return objects
    lists = {
        key
        for row in objects
        for key, value in row.fields.items()
        if _are_objects(value) and any(_is_opinion(each, columns) for each in value)
    }
    if len(lists) != 1:
        return objects
    [key], rows = lists, []
    for row in objects:
        opinions = row.fields.get(key) or []
        shared = without(row, [key, "id", "sent_id"]).fields
        name = row.fields.get("id", row.fields.get("sent_id", row.number))
        with reading.row(row.place):
            if not _are_objects(opinions):
                raise RowError(f"expected a list of objects under '{shortened(key)}'")
            if not opinions:
                reading.flag("sentences_without_opinion", "they give no example")
            for index, opinion in enumerate(opinions):
                fields = {**_opinion_fields(opinion, columns), **shared, "id": f"{name}:{index}"}
                rows.append(row._replace(fields=fields))
    return rows


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _is_opinion(keys: Iterable[str], columns: Columns) -> bool:
    """Say whether an object has a label and names what is judged, which a vote does not."""
    names = [_IN_AN_OPINION.get(column_key(key), key) for key in keys]
    about = columns.names_a_field(names, ["aspect", "target"])
    return about and columns.names_a_field(names, ["label"])


def _opinion_fields(opinion: dict[str, Any], columns: Columns) -> dict[str, Any]:
    """Return an opinion's fields, with its target as the aspect if it names none."""
    fields = dict(opinion)
    for key in opinion:
        field = _IN_AN_OPINION.get(column_key(key))
        if field and not columns.names_a_field(fields, [field]) and not columns.is_chosen(field):
            fields[field] = fields.pop(key)
    target = next((value for key, value in fields.items() if column_key(key) == "target"), None)
    if is_located(target):
        target = " ".join(target[0])
    unnamed = not columns.is_chosen("aspect") and not columns.names_a_field(fields, ["aspect"])
    if unnamed and isinstance(target, str) and target != "NULL":
        fields["aspect"] = target
    return fields


def json_objects(path: Path, reading: Reading) -> list[TableRow]:
    """Return a row for each object. The content tells JSON from JSON Lines, not the suffix."""
    content = read_text(path, reading.options.encoding)
    lines = [(number, line) for number, line in numbered_lines(content) if line.strip()]
    if len(lines) == 1 or not _are_json_lines([line for _, line in lines[:2]]):
        document = json_document(content, path)
        if isinstance(document, dict):
            document = _items_of(document, path, Columns(reading.options.columns))
        items = document if isinstance(document, list) else [document]
        unit, values = "item", list(enumerate(items, start=1))
    else:
        unit, values = "line", lines
    objects = []
    for number, value in values:
        with reading.row(f"{unit} {number}"):
            objects.append(
                TableRow(unit, number, _object(_parse(value) if unit == "line" else value))
            )
    return objects


def json_document(content: str, path: Path) -> Any:
    try:
        return _parse(content)
    except RowError as error:
        line = getattr(error.__cause__, "lineno", None)
        where = f"{path}, line {line}" if line else str(path)
        raise AbsaError(f"{where}: {error}") from error


def _are_json_lines(first: Sequence[str]) -> bool:
    """Say whether the first two lines are those of JSON Lines, even if the first is broken."""
    if all(line.startswith("{") for line in first):
        return True
    try:
        json.loads(first[0])
    except (ValueError, RecursionError):
        return False
    return True


def _items_of(document: dict[str, Any], path: Path, columns: Columns) -> Any:
    """Return the list that an object holds, its rows if it is a table, or else the object."""
    parts = list(document.values())
    is_task = isinstance(document.get("data"), dict) and "annotations" in document
    is_task = is_task or "evidences" in document
    if is_task or columns.count_fields(
        key for key, part in document.items() if isinstance(part, str)
    ):
        return document
    lists = {key: part for key, part in document.items() if isinstance(part, list)}
    tables = [key for key, part in lists.items() if {*map(type, part)} == {dict}]
    if len(tables) == 1:
        return lists[tables[0]]
    if columns.count_fields(document) and all(isinstance(part, list | dict) for part in parts):
        return _by_column(document, path)
    if parts and all(isinstance(part, dict) for part in parts) and columns.count_fields(parts[0]):
        return [{"id": key} | part for key, part in document.items()]
    if "columns" in lists and {*map(type, lists.get("data", ()))} == {list}:
        return _by_row([*map(str, lists["columns"])], lists["data"], path)
    return next(iter(lists.values())) if len(lists) == 1 else document


def _by_column(table: dict[str, Any], path: Path) -> list[Any]:
    """Return the rows of a table that has a list or a map for each column."""
    cells = {
        name: column if isinstance(column, dict) else dict(enumerate(column))
        for name, column in table.items()
    }
    rows = next(iter(cells.values()))
    if any(column.keys() != rows.keys() for column in cells.values()):
        raise AbsaError(f"{path}: its columns differ in length. Give a list of objects.")
    return [{name: column[row] for name, column in cells.items()} for row in rows]


def _by_row(header: Sequence[str], rows: Sequence[list[Any]], path: Path) -> list[Any]:
    if len(set(header)) < len(header) or any(len(row) != len(header) for row in rows):
        raise AbsaError(f"{path}: its rows do not fit its columns. Give a list of objects.")
    return [dict(zip(header, row, strict=True)) for row in rows]


def _parse(text: str) -> Any:
    try:
        # pandas writes NaN for an empty cell.
        return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise RowError(f"not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise RowError("it is nested too deeply, or has a huge number in it") from error


def _without_repeats(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise RowError(f"an object has the key '{shortened(key)}' twice", "Remove one.")
    return found


def _object(value: Any) -> dict[str, Any]:
    if isinstance(value, str | None):
        return {"text": value}
    if not isinstance(value, dict):
        raise RowError('expected a text, or an object such as {"text": "..."}')
    return value


READER = Reader(_read, lambda file: file.is_json, options=("encoding", "columns"))
