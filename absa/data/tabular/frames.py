"""Read tables with typed columns: pandas frames, Hugging Face datasets and Parquet files."""

import io
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from absa.base.errors import AbsaError
from absa.data.checks import check_size
from absa.data.files import read_bytes
from absa.data.labels import unless_mapped
from absa.data.reading import Reader, Reading, TableRow
from absa.data.tabular.columns import Columns
from absa.data.tabular.objects import CONVERTED_KEYS, add_objects, is_converted

_PLAIN_FEATURES = ("Value", "ClassLabel")


def is_frame(given: object) -> bool:
    """Say whether this is a frame or a dataset, without importing either library."""
    return _is_dataset(given) or (hasattr(given, "iloc") and hasattr(given, "columns"))


def name_of(frame: object) -> str:
    return "the dataset" if _is_dataset(frame) else "the frame"


def _is_dataset(given: object) -> bool:
    return hasattr(type(given), "features") and hasattr(type(given), "with_format")


def read(frame: Any, reading: Reading) -> None:
    if _is_dataset(frame):
        _read_dataset(frame, reading)
        return
    named = [name for name in frame.index.names if name is not None and name not in frame]
    table = frame.reset_index(level=named) if named else frame
    header = [*map(str, table.columns)]
    _read_columns(header, lambda name: table.iloc[:, header.index(name)], {}, header, reading)


def _read_dataset(dataset: Any, reading: Reading) -> None:
    if not hasattr(dataset, "__len__"):
        raise AbsaError(
            "a streamed dataset may have no end. Take some of it, as in "
            "Dataset.from_list(list(dataset.take(1000)), features=dataset.features)."
        )
    # A list of labels has their names one level down.
    kinds = {name: getattr(kind, "feature", kind) for name, kind in dataset.features.items()}
    classes = {name: kind.names for name, kind in kinds.items() if hasattr(kind, "names")}
    table = dataset.with_format(None)
    plain = [n for n, kind in dataset.features.items() if type(kind).__name__ in _PLAIN_FEATURES]
    _read_columns([*kinds], lambda name: table[name][:], classes, plain, reading)


def _read_parquet(path: Path, reading: Reading) -> None:
    # Here, because it is slow to import.
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(io.BytesIO(read_bytes(path)))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), f"{path}, unpacked,")
        schema = file.schema_arrow
        _read_columns(
            # pandas stores an index that has no name as a column.
            [name for name in schema.names if not name.startswith("__index_level_")],
            lambda name: file.read([name]).column(0).to_pylist(),
            _parquet_classes(schema.metadata or {}),
            [
                each.name
                for each in schema
                if not each.type.num_fields and "binary" not in str(each.type)
            ],
            reading,
        )
    except (ArrowException, OSError, UnicodeDecodeError, json.JSONDecodeError) as error:
        raise AbsaError(
            f"{path} is not a readable Parquet file. Save or fetch it again."
        ) from error


def _parquet_classes(metadata: Mapping[bytes, bytes]) -> dict[str, list[str]]:
    """Return the names of the labels, which a dataset keeps in its file's metadata."""
    features = json.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features", {})
    kinds = {name: f.get("feature", f) for name, f in features.items() if isinstance(f, dict)}
    return {name: f["names"] for name, f in kinds.items() if f.get("_type") == "ClassLabel"}


def _read_columns(
    header: Sequence[str],
    column: Callable[[str], Any],
    classes: Mapping[str, Sequence[str]],
    plain: Sequence[str],
    reading: Reading,
) -> None:
    """Fetch the columns that have a field or are `plain`, and so no images or embeddings.

    `classes` names the numbers in some of them.
    """
    converted = [key for key in header if key in CONVERTED_KEYS] if is_converted(header) else []
    header = [key for key in header if key not in converted]
    places = Columns(reading.options.columns).places(header, reading.name)
    wanted = {*converted, *(header[place] for place in places.values()), *{*plain} & {*header}}
    cells = {key: [*map(python_value, column(key))] for key in wanted}
    for field, place in places.items():
        if (key := header[place]) in classes:
            # -1 is how a test set hides its labels.
            names = {"-1": ""} | {str(n): label for n, label in enumerate(classes[key])}
            if field == "label":
                names = unless_mapped(names, reading.options.label_map)
            cells[key] = [_named(cell, names) for cell in cells[key]]
    rows = [
        TableRow("row", number, dict(zip(cells, row, strict=True)))
        for number, row in enumerate(zip(*cells.values(), strict=True), start=1)
    ]
    add_objects(rows, reading, header)


def _named(cell: Any, names: Mapping[str, str]) -> Any:
    if isinstance(cell, list):
        return [_named(each, names) for each in cell]
    return names.get(str(cell), cell) if isinstance(cell, int) else cell


def python_value(cell: Any) -> Any:
    """Return a cell as JSON would give it, and undo pandas' turning of integers into floats."""
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, str | int | dict | None):
        return cell
    if isinstance(cell, list | tuple | np.ndarray):
        return [python_value(each) for each in cell]
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    import pandas as pd

    return None if pd.isna(cell) is True else cell


PARQUET = Reader(
    _read_parquet, lambda file: file.suffix in (".parquet", ".pq"), options=("columns",)
)
