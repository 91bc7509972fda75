"""Read Label Studio's exports as JSON, JSON-MIN, CSV or TSV."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError
from absa.data.annotations.opinions import Annotation, Link, Mark, add_annotations, new_mark
from absa.data.checks import expecting, name_a_few
from absa.data.labels import SENTIMENTS, label_key
from absa.data.reading import Preview, Reader, Reading, TableRow
from absa.data.tabular.columns import SYNONYMS, column_key
from absa.data.tabular.delimited import separator_for, table_with
from absa.data.tabular.documents import json_objects

# Every short export has these, with a row for each person and text.
_ALWAYS = ("annotation_id", "annotator", "lead_time")
_BOOKKEEPING = (*_ALWAYS, "created_at", "updated_at", "agreement")
_FULL = (r'"(annotations|completions)"\s*:\s*\[', r'"data"\s*:\s*\{', r'"result"\s*:')


def _recognises(file: Preview) -> bool:
    if file.is_json:
        return file.json_has(*_FULL) or file.json_has(*(f'"{key}"' for key in _ALWAYS))
    return separator_for(file.content, _ALWAYS) is not None


def _read(path: Path, reading: Reading) -> None:
    options = reading.options
    is_json = Preview(path, options).is_json
    annotations: list[Annotation] = []
    # The names of the lists of choices, where the export tells them from the task's own data.
    choices: set[str] = set()
    is_full = False
    for row in json_objects(path, reading) if is_json else _csv_rows(path, reading):
        with reading.row(row.place), expecting("a task as Label Studio exports it"):
            is_full = isinstance(row.fields.get("data"), dict)
            if is_full:
                annotations += list(_full_task(row, choices, reading))
            else:
                annotations.append(_short_task(row))
    if "label" not in options.columns:
        column = _label_column(annotations, choices, path, is_ordered=is_json and not is_full)
        if column:
            reading.options = replace(options, columns={**options.columns, "label": column})
    if not is_full:
        annotations = _with_choices_per_span(annotations, reading.options.columns.get("label", ""))
    add_annotations(annotations, reading)


def _csv_rows(path: Path, reading: Reading) -> list[TableRow]:
    header, rows = table_with(path, _ALWAYS, reading)
    return [
        TableRow("row", number, dict(zip(header, map(_decoded, cells), strict=False)))
        for number, cells in rows
    ]


def _decoded(cell: str) -> Any:
    """Decode a CSV cell that holds spans or a list of choices, which are written as JSON."""
    if not cell.startswith(('[{"', '["', '{"choices"')):
        return cell
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return cell


def _full_task(row: TableRow, choices: set[str], reading: Reading) -> Iterator[Annotation]:
    data = {"id": row.fields.get("id")} | row.fields["data"]
    done = row.fields.get("annotations") or row.fields.get("completions") or []
    for each in done:
        if each.get("was_cancelled"):
            reading.flag("cancelled_annotations", "they are not read")
    for results in [each["result"] for each in done if not each.get("was_cancelled")] or [[]]:
        fields, regions, links = dict(data), [], []
        for result in results:
            value = result.get("value", {})
            if result["type"] == "relation":
                ends = (str(result["from_id"]), str(result["to_id"]))
                links.append(Link(ends, [*map(str, result.get("labels") or ())]))
            elif "start" in value:
                regions.append(value | {"id": result.get("id")})
            elif "choices" in value or "rating" in value:
                choices.add(name := str(result["from_name"]))
                fields[name] = _single(value["choices"]) if "choices" in value else value["rating"]
            else:
                fields[str(result["from_name"])] = _single(value.get("text", value))
        yield Annotation(row._replace(fields=fields), _marks(regions), links)


def _short_task(row: TableRow) -> Annotation:
    fields: dict[str, Any] = {}
    regions = []
    for key, value in row.fields.items():
        if (
            isinstance(value, list)
            and value
            and all(type(v) is dict and "start" in v for v in value)
        ):
            regions += value
        elif key not in _BOOKKEEPING and value not in ("", []):
            fields[key] = value
    return Annotation(row._replace(fields=fields), _marks(regions))


def _with_choices_per_span(annotations: list[Annotation], column: str) -> list[Annotation]:
    """Give the spans of a short export the choices that it lists for them.

    A list has one choice for each span. Several choices for a whole text come in an object.
    """
    keys = {key for each in annotations for key in each.row.fields}
    name = next((key for key in keys if column_key(key) == column_key(column)), "")
    cells = [each.row.fields.get(name) for each in annotations if each.marks]
    per_span = any(isinstance(cell, list) and len(cell) > 1 for cell in cells)
    changed = []
    for each in annotations:
        fields = {key: _unwrapped(value) for key, value in each.row.fields.items()}
        choices = []
        if per_span and name in fields:
            choices = _values(fields[name])
            fields[name] = None
        changed.append(each._replace(row=each.row._replace(fields=fields), choices=choices))
    return changed


def _unwrapped(value: Any) -> Any:
    return value["choices"] if type(value) is dict and "choices" in value else value


def _values(value: Any) -> list[str]:
    value = _unwrapped(value)
    return [*map(str, value)] if isinstance(value, list) else [str(value)]


def _single(values: Any) -> Any:
    return values[0] if isinstance(values, list) and len(values) == 1 else values


def _marks(regions: Sequence[Mapping[str, Any]]) -> list[Mark]:
    """Make a mark for each place. A choice for one span comes as a second region at its place."""
    marks: dict[tuple[int, int], Mark] = {}
    for each in regions:
        tags = [*each.get("labels", ()), *each.get("choices", ())]
        new = new_mark(each.get("id"), each["start"], each["end"], tags, each.get("text"))
        old = marks.get((new.start, new.end))
        marks[new.start, new.end] = old._replace(tags=[*old.tags, *new.tags]) if old else new
    return list(marks.values())


def _label_column(
    annotations: Sequence[Annotation], choices: set[str], path: Path, *, is_ordered: bool
) -> str | None:
    """Find the column of labels, preferring what people chose to a label in the task's data."""
    values: dict[str, set[str]] = {}
    data: set[str] = set()
    for each in annotations:
        if is_ordered and "id" in each.row.fields:
            # JSON-MIN writes a task's data, then its id, and then what people chose.
            data.update(takewhile(lambda key: key != "id", each.row.fields))
        for key, value in each.row.fields.items():
            if key in choices or not choices:
                values.setdefault(key, set()).update(label_key(v[:20]) for v in _values(value))
    named = {key for key in values if column_key(key) in ("label", *SYNONYMS["label"])}
    sentiments = {key for key in values if values[key] <= SENTIMENTS}
    if (named | sentiments) - data:
        named, sentiments = named - data, sentiments - data
    # Where the data cannot be told from the choices, a name such as "label" settles nothing.
    found = (named & sentiments) or named or sentiments
    if not choices and sentiments - found:
        found = found | sentiments
    if len(found) > 1 and named:
        raise AbsaError(
            f"{path}: each of {name_a_few(sorted(found))} could be the label. Choose with "
            "--column label=NAME (`columns` in Python and params.yaml)."
        )
    found = found or {key for key in choices if column_key(key) not in SYNONYMS}
    return found.pop() if len(found) == 1 else None


READER = Reader(_read, _recognises, options=("encoding", "columns"))
