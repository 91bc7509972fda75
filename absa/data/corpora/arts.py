"""ARTS (Xing et al. 2020): one JSON object of opinions by id, some of them perturbed copies."""

from dataclasses import replace
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.bad_rows import BadRow
from absa.data.files import read_text
from absa.data.reader import Preview, Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.documents import json_document
from absa.data.tabular.rows import Row, add_rows

_KEYS = {"text": "sentence", "aspect": "term", "label": "polarity", "start": "from", "end": "to"}


def _recognises(file: Preview) -> bool:
    keyed = r'\A\s*\{\s*"[^"]*"\s*:\s*\{'
    return file.json_has(keyed, *(rf'"{key}"\s*:\s*"' for key in ("sentence", "term", "polarity")))


def _read(path: Path, options: ReadOptions) -> Reading:
    items = json_document(read_text(path, options.encoding), path)
    if not isinstance(items, dict):
        raise AbsaError(f"{path}: expected one object, with an opinion under each id.")
    reading, rows, originals = Reading(), [], {}
    for number, (name, item) in enumerate(items.items(), start=1):
        if not (isinstance(item, dict) and item.keys() >= {"sentence", "term"}):
            problem = "expected an object with a sentence and a term"
            reading.bad_rows.append(BadRow(f"item {number}", problem))
            continue
        fields = {field: item.get(key) for field, key in _KEYS.items()}
        rows.append(Row("item", number, fields | {"id": name}))
        # The id inside a copy is that of its original.
        if item.get("id") is not None and str(item["id"]) != name:
            originals[name] = str(item["id"])
    add_rows(reading, rows, options)
    reading.examples = [replace(e, original=originals.get(e.id)) for e in reading.examples]
    reading.counts["pairs"] = sum(e.original in reading.rows for e in reading.examples)
    return reading


READER = Reader(_read, _recognises)
