"""doccano's JSON and JSON Lines, with labels, spans and relations. Its CSV is a plain table."""

from pathlib import Path
from typing import Any

from absa.data.annotations.opinions import Annotation, Link, Mark, mark, read_annotations
from absa.data.bad_rows import RowError
from absa.data.reader import Preview, Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.documents import json_objects
from absa.data.tabular.rows import Row

# Which key holds the spans depends on the version and on the kind of project.
_SPAN_KEYS = ("label", "labels", "entities", "annotations")
_SPANS = (
    rf'"({"|".join(_SPAN_KEYS)})"\s*:\s*\[\s*(\[\s*\d+\s*,\s*\d+\s*,|\{{[^{{}}]*"start_offset")'
)


def _recognises(file: Preview) -> bool:
    return any(map(file.json_has, (_SPANS, r'"(Comments|cats)"\s*:\s*\[')))


def _read(path: Path, options: ReadOptions) -> Reading:
    reading, annotations = Reading(), []
    for row in json_objects(path, options, reading):
        with reading.row(row.place):
            try:
                annotations.append(_annotation(row))
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                raise RowError(
                    "expected spans as [start, end, tag] or with a start_offset, an end_offset "
                    "and a label, and relations with a from_id and a to_id"
                ) from error
    return read_annotations(annotations, str(path), options, reading)


def _annotation(row: Row) -> Annotation:
    fields = {key: value for key, value in row.fields.items() if value not in ([], {})}
    marks: list[Mark] = []
    for key in _SPAN_KEYS:
        if isinstance(fields.get(key), list) and isinstance(fields[key][0], list | dict):
            marks += map(_mark, fields.pop(key))
    links = [
        Link((str(link["from_id"]), str(link["to_id"])), [str(link.get("type", ""))])
        for link in fields.pop("relations", ())
    ]
    for theirs, ours in (("cats", "label"), ("data", "text")):
        if theirs in fields and ours not in fields:
            fields[ours] = fields.pop(theirs)
    return Annotation(row._replace(fields=fields), marks, links)


def _mark(span: Any) -> Mark:
    if isinstance(span, dict):
        return mark(span.get("id"), span["start_offset"], span["end_offset"], [span["label"]], "")
    start, end, tag = span
    return mark(None, start, end, [tag], "")


READER = Reader(_read, _recognises, options=("encoding", "columns"))
