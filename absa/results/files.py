"""A result as one JSON file."""

from os import PathLike
from pathlib import Path

from absa.base.atomic import replacing
from absa.base.storage import write_record

FilePath = str | PathLike[str]


def save(record: object, path: FilePath) -> None:
    with replacing(Path(path)) as draft:
        write_record(draft, record)


def written(text: str, path: FilePath | None) -> str:
    if path is not None:
        with replacing(Path(path)) as draft:
            draft.write_text(text, encoding="utf-8")
    return text
