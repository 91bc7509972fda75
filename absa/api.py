"""The public functions."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.formats import read_file
from absa.data.reading import ReadOptions
from absa.records import Example

__all__ = ["AbsaError", "Example", "read"]


def read(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    domain: str | None = None,
    rationales: Sequence[str | PathLike[str]] = (),
) -> list[Example]:
    """Read a file of opinions, with human rationales from other files if any are given."""
    if isinstance(rationales, str | PathLike):
        raise AbsaError(f"rationales takes a list of files, as in [{str(rationales)!r}].")
    options = ReadOptions(format=format, encoding=encoding, domain=domain)
    return read_file(Path(path), options, [Path(each) for each in rationales]).examples
