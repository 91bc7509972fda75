"""Parquet files, as pandas and Hugging Face's datasets write them."""

import io
import json
from collections.abc import Mapping
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.files import read_bytes
from absa.data.limits import check_size
from absa.data.reader import Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.frames import read_columns


def _read(path: Path, options: ReadOptions) -> Reading:
    # Here, because it is slow to import.
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(io.BytesIO(read_bytes(path)))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), f"{path}, unpacked,")
        schema = file.schema_arrow
        return read_columns(
            # pandas stores an index that has no name as a column.
            [name for name in schema.names if not name.startswith("__index_level_")],
            lambda name: file.read([name]).column(0).to_pylist(),
            _classes(schema.metadata or {}),
            str(path),
            options,
        )
    except (ArrowException, OSError, UnicodeDecodeError, json.JSONDecodeError) as error:
        raise AbsaError(
            f"{path} is not a readable Parquet file. Save or fetch it again."
        ) from error


def _classes(metadata: Mapping[bytes, bytes]) -> dict[str, list[str]]:
    """A dataset's file keeps the names of its labels."""
    features = json.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features", {})
    kinds = {name: f.get("feature", f) for name, f in features.items() if isinstance(f, dict)}
    return {name: f["names"] for name, f in kinds.items() if f.get("_type") == "ClassLabel"}


READER = Reader(_read, lambda file: file.suffix in (".parquet", ".pq"), options=("columns",))
