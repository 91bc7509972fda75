"""Write files whole or not at all, and read and write JSON that carries a format version."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from absa.base.errors import AbsaError

VERSION = 1
Record = TypeVar("Record")
_ADAPTERS: dict[type, TypeAdapter[Any]] = {}


def write_plain_json(path: Path, content: Mapping[str, Any]) -> None:
    """Write JSON with no format version, for a reader such as DVC that shows every key."""
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8")


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    write_plain_json(path, {"version": VERSION, **content})


def read_json(path: Path) -> dict[str, Any]:
    return _parse(path.read_bytes(), str(path))


def write_record(path: Path, record: object) -> None:
    write_json(path, _adapter(type(record)).dump_python(record))


def read_record(path: Path, kind: type[Record]) -> Record:
    return as_record(read_json(path), kind, str(path))


def write_records(path: Path, records: Iterable[object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for record in records:
            row = {"version": VERSION, **_adapter(type(record)).dump_python(record)}
            line = json.dumps(row, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
            file.write(line + "\n")


def read_records(path: Path, kind: type[Record]) -> list[Record]:
    with path.open("rb") as file:
        lines = ((line, f"{path}, line {n}") for n, line in enumerate(file, start=1))
        return [as_record(_parse(line, where), kind, where) for line, where in lines]


def as_record(content: Mapping[str, Any], kind: type[Record], where: str) -> Record:
    try:
        record: Record = _adapter(kind).validate_python(content)
    except ValidationError as error:
        raise AbsaError(f"{where}: not a stored {kind.__name__} record.") from error
    return record


def _adapter(kind: type) -> TypeAdapter[Any]:
    if kind not in _ADAPTERS:
        _ADAPTERS[kind] = TypeAdapter(kind)
    return _ADAPTERS[kind]


def _parse(text: bytes, where: str) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(text)
        version = content.pop("version")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AbsaError(
            f"{where} is damaged or was not written by absa. In a study, try `dvc checkout`."
        ) from error
    if version != VERSION:
        raise AbsaError(
            f"{where} has format version {version}, and this absa reads version {VERSION}. "
            "Upgrade absa-rationales."
        )
    return content


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` if the block ends well."""
    # A link stays a link, and a device or a pipe is never replaced.
    target = path.resolve()
    if (path.exists() and not path.is_file()) or not target.parent.is_dir():
        raise AbsaError(f"{path} cannot be written. Give a file in a folder that exists.")
    try:
        with tempfile.TemporaryDirectory(prefix=".absa-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise AbsaError(f"{path} cannot be written: {error.strerror or error}.") from error


FilePath = str | PathLike[str]


def save(record: object, path: FilePath) -> None:
    with replacing(Path(path)) as draft:
        write_record(draft, record)


def written(text: str, path: FilePath | None) -> str:
    """Return the text, after writing it to `path` if there is one."""
    if path is not None:
        with replacing(Path(path)) as draft:
            draft.write_text(text, encoding="utf-8")
    return text
