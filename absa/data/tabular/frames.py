"""Tables in memory: a pandas frame, or a Hugging Face dataset."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from absa.base.errors import AbsaError
from absa.data.labels import unless_mapped
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.columns import Columns
from absa.data.tabular.objects import BY_INDEX, is_converted, read_objects
from absa.data.tabular.rows import Row


def is_frame(given: object) -> bool:
    """By what it can do, so that neither library is imported."""
    return _is_dataset(given) or (hasattr(given, "iloc") and hasattr(given, "columns"))


def name_of(frame: object) -> str:
    return "the dataset" if _is_dataset(frame) else "the frame"


def _is_dataset(given: object) -> bool:
    return hasattr(type(given), "features") and hasattr(type(given), "with_format")


def read(frame: Any, options: ReadOptions) -> Reading:
    if not _is_dataset(frame):
        named = [name for name in frame.index.names if name is not None and name not in frame]
        table = frame.reset_index(level=named) if named else frame
        header = [*map(str, table.columns)]
        return read_columns(
            header, lambda name: table.iloc[:, header.index(name)], {}, name_of(frame), options
        )
    if not hasattr(frame, "__len__"):
        raise AbsaError(
            "a streamed dataset may have no end. Take some of it, as in "
            "Dataset.from_list(list(dataset.take(1000)), features=dataset.features)."
        )
    # A list of labels has their names one level down.
    kinds = {name: getattr(kind, "feature", kind) for name, kind in frame.features.items()}
    classes = {name: kind.names for name, kind in kinds.items() if hasattr(kind, "names")}
    table = frame.with_format(None)
    return read_columns([*kinds], lambda name: table[name][:], classes, name_of(frame), options)


def read_columns(
    header: Sequence[str],
    column: Callable[[str], Any],
    classes: Mapping[str, Sequence[str]],
    name: str,
    options: ReadOptions,
) -> Reading:
    """Only the columns that are read are fetched. `classes` names the numbers in some of them."""
    own = [key for key in header if key in BY_INDEX] if is_converted(header) else []
    header = [key for key in header if key not in own]
    places = Columns(options.columns).places(header, name)
    cells = {
        key: [*map(plain, column(key))] for key in {*own, *(header[i] for i in places.values())}
    }
    for field, place in places.items():
        if (key := header[place]) in classes:
            # -1 is how a test set hides its labels.
            names = {"-1": ""} | {str(n): label for n, label in enumerate(classes[key])}
            names = unless_mapped(names, options.label_map if field == "label" else {})
            cells[key] = [_named(cell, names) for cell in cells[key]]
    rows = [
        Row("row", number, dict(zip(cells, row, strict=True)))
        for number, row in enumerate(zip(*cells.values(), strict=True), start=1)
    ]
    return read_objects(rows, name, options, Reading(), header)


def _named(cell: Any, names: Mapping[str, str]) -> Any:
    if isinstance(cell, list):
        return [_named(each, names) for each in cell]
    return names.get(str(cell), cell) if isinstance(cell, int) else cell


def plain(cell: Any) -> Any:
    """As JSON would give it. A gap in a column makes pandas turn its whole numbers into floats."""
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, str | int | dict | None):
        return cell
    if isinstance(cell, list | tuple | np.ndarray):
        return [plain(each) for each in cell]
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    import pandas as pd

    return None if pd.isna(cell) is True else cell
