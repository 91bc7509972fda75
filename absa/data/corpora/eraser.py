"""Read ERASER's annotations (DeYoung et al. 2020), with the documents that they point into."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError
from absa.data.checks import RowError, expecting, name_a_few, new_example, shortened
from absa.data.files import read_text, visible_paths
from absa.data.reading import Preview, Reader, Reading, ReadOptions
from absa.data.tabular.documents import json_objects
from absa.data.words import split_at_ascii_spaces
from absa.records import Example

_DOCUMENTS = ("docs", "docs.jsonl")
_SHAPE = "an annotation_id, and evidences with a start_token and an end_token"
# By id. A document is read only if the split has it.
_Documents = Mapping[str, Callable[[], str]]


def _recognises(file: Preview) -> bool:
    if file.path.is_dir():
        has_documents = any((file.path / name).exists() for name in _DOCUMENTS)
        return has_documents and any(file.path.glob("*.jsonl"))
    return file.suffix == ".jsonl" and file.json_has(r'"annotation_id"', r'"evidences"\s*:')


def _read(path: Path, reading: Reading) -> None:
    if path.is_dir():
        path = _only_split(path)
    rows = json_objects(path, reading)
    documents = _documents(path, reading.options)
    for row in rows:
        with reading.row(row.place), expecting(_SHAPE):
            reading.add_opinion(_example(row.fields, documents), row)


def _only_split(folder: Path) -> Path:
    names = [path.name for path in visible_paths(folder) if path.suffix == ".jsonl"]
    splits = [name for name in names if name not in _DOCUMENTS and ".results." not in name]
    if len(splits) != 1:
        raise AbsaError(
            f"{folder} has the splits: {name_a_few(splits) or 'none'}. Give the file of one."
        )
    return folder / splits[0]


def _documents(split: Path, options: ReadOptions) -> _Documents:
    folder, file = (split.parent / name for name in _DOCUMENTS)
    if folder.is_dir():
        return {
            path.name: partial(read_text, path, options.encoding) for path in visible_paths(folder)
        }
    if not file.exists():
        raise AbsaError(f"{split} needs its texts beside it, in a folder docs or in docs.jsonl.")
    reading, documents = Reading(str(file), options), {}
    for row in json_objects(file, reading):
        documents[str(row.fields.get("docid"))] = partial(str, row.fields.get("document") or "")
    reading.finish()
    return documents


def _example(fields: Mapping[str, Any], documents: _Documents) -> Example:
    name = str(fields["annotation_id"])
    evidences = [evidence for group in fields["evidences"] for evidence in group]
    docids = {*(fields.get("docids") or ()), *(each["docid"] for each in evidences)} or {name}
    if len(docids) > 1:
        raise RowError("it is about several documents, and an example has one text")
    docid = str(docids.pop())
    if docid not in documents:
        raise RowError(f"there is no document '{shortened(docid)}'")
    text = documents[docid]().replace("\r\n", "\n").strip()
    # ERASER's indices count words that are split at no other blank.
    example = new_example(name, text, split_at_ascii_spaces)
    count = len(example.words)
    marked: set[int] = set()
    for each in evidences:
        if not 0 <= each["start_token"] <= each["end_token"] <= count:
            raise RowError(f"an evidence lies outside the {count} words of its document")
        marked.update(range(each["start_token"], each["end_token"]))
    # A query is the aspect, unless it is a question, such as the one asked of every film review.
    query = (fields.get("query") or "").strip()
    label = fields.get("classification")
    return replace(
        example,
        aspect=query if query and not query.endswith("?") else None,
        label=None if label is None else str(label),
        rationales=(tuple(sorted(marked)),) if marked else (),
    )


READER = Reader(_read, _recognises)
