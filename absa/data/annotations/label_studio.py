"""Label Studio's exports: JSON, JSON-MIN, CSV and TSV."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from absa.data.annotations.opinions import Annotation, Link, Mark, mark, read_annotations
from absa.data.bad_rows import RowError
from absa.data.labels import SENTIMENTS, label_key
from absa.data.reader import Preview, Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.columns import SYNONYMS, column_key
from absa.data.tabular.delimited import separator_for, table_with
from absa.data.tabular.documents import json_objects
from absa.data.tabular.rows import Row

# Every short export has these, with a row for each person and text.
_ALWAYS = ("annotation_id", "annotator", "lead_time")
_BOOKKEEPING = (*_ALWAYS, "created_at", "updated_at", "agreement")
_FULL = (r'"(annotations|completions)"\s*:\s*\[', r'"data"\s*:\s*\{', r'"result"\s*:')


def _recognises(file: Preview) -> bool:
    if file.is_json:
        return file.json_has(*_FULL) or file.json_has(*(f'"{key}"' for key in _ALWAYS))
    return separator_for(file.content, _ALWAYS) is not None


def _read(path: Path, options: ReadOptions) -> Reading:
    reading, annotations = Reading(), []
    # The names of the lists of choices, where the export tells them from the task's own data.
    choices: set[str] = set()
    for row in _rows(path, options, reading):
        with reading.row(row.place):
            try:
                is_full = isinstance(row.fields.get("data"), dict)
                annotations += list(_task(row, choices, reading)) if is_full else [_short(row)]
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                raise RowError("expected a task as Label Studio exports it") from error
    if "label" not in options.columns and (column := _label_column(annotations, choices)):
        options = replace(options, columns={**options.columns, "label": column})
    return read_annotations(annotations, str(path), options, reading)


def _rows(path: Path, options: ReadOptions, reading: Reading) -> list[Row]:
    if Preview(path, options).is_json:
        return json_objects(path, options, reading)
    header, rows = table_with(path, options, _ALWAYS, reading)
    return [
        Row("row", number, dict(zip(header, map(_decoded, cells), strict=False)))
        for number, cells in rows
    ]


def _decoded(cell: str) -> Any:
    """In a CSV file, spans and lists of choices are written as JSON."""
    if not cell.startswith(('[{"', '{"choices"')):
        return cell
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return cell


def _task(row: Row, choices: set[str], reading: Reading) -> Iterator[Annotation]:
    data = {"id": row.fields.get("id")} | row.fields["data"]
    done = row.fields.get("annotations") or row.fields.get("completions") or []
    for each in done:
        if each.get("was_cancelled"):
            reading.flag("cancelled_annotations", row.place, "they are not read")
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
                fields[name] = _chosen(value["choices"]) if "choices" in value else value["rating"]
            else:
                fields[str(result["from_name"])] = _chosen(value.get("text", value))
        yield Annotation(row._replace(fields=fields), _marks(regions), links)


def _short(row: Row) -> Annotation:
    fields, regions = {}, []
    for key, value in row.fields.items():
        if (
            isinstance(value, list)
            and value
            and all(type(v) is dict and "start" in v for v in value)
        ):
            regions += value
        elif key not in _BOOKKEEPING and value not in ("", []):
            fields[key] = value["choices"] if type(value) is dict and "choices" in value else value
    return Annotation(row._replace(fields=fields), _marks(regions))


def _chosen(values: Any) -> Any:
    return values[0] if isinstance(values, list) and len(values) == 1 else values


def _marks(regions: Sequence[Mapping[str, Any]]) -> list[Mark]:
    """A choice that is made for one span comes as another region at the same place."""
    marks: dict[tuple[int, int], Mark] = {}
    for each in regions:
        tags = [*each.get("labels", ()), *each.get("choices", ())]
        new = mark(each.get("id"), each["start"], each["end"], tags, each.get("text"))
        old = marks.get((new.start, new.end))
        marks[new.start, new.end] = old._replace(tags=[*old.tags, *new.tags]) if old else new
    return list(marks.values())


def _label_column(annotations: Sequence[Annotation], choices: set[str]) -> str | None:
    """A project names its own controls. What people chose comes before a label in the data."""
    values: dict[str, set[str]] = {}
    for each in annotations:
        for key, value in each.row.fields.items():
            if key in choices or not choices:
                values.setdefault(key, set()).add(label_key(str(value)[:20]))
    tests = (
        lambda key: column_key(key) in ("label", *SYNONYMS["label"]),
        lambda key: values[key] <= SENTIMENTS,
        lambda key: key in choices and column_key(key) not in SYNONYMS,
    )
    found = next((keys for test in tests if (keys := [*filter(test, values)])), [])
    return found[0] if len(found) == 1 else None


READER = Reader(_read, _recognises, options=("encoding", "columns"))
