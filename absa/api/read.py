"""`absa.read`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absa.base.errors import AbsaError
from absa.data.readers import read_file
from absa.data.reading import ReadOptions
from absa.records import Example

if TYPE_CHECKING:
    pass


def read(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    label_map: Mapping[Any, str] | None = None,
    domain: str | None = None,
    rationales: Sequence[str | PathLike[str]] = (),
) -> list[Example]:
    """Read a file of texts, with human rationales from other files if any are given."""
    if isinstance(rationales, str | PathLike):
        raise AbsaError(f"rationales takes a list of files, as in [{str(rationales)!r}].")
    options = ReadOptions(
        format=format,
        encoding=encoding,
        sheet=sheet,
        columns=columns or {},
        label_map={str(old): str(new or "") for old, new in (label_map or {}).items()},
        domain=domain,
    )
    return read_file(Path(path), options, [Path(each) for each in rationales]).examples
