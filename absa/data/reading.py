"""What all readers share: their options, their result and decoding."""

import codecs
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.limits import check_size
from absa.records import Example

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    domain: str | None = None
    aspects: str = "all"
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    label_map: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Reading:
    """A file's examples, with counts of all that was read, left out or settled by a rule."""

    examples: list[Example] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    # How the file was understood, where a user may want to check that.
    notes: list[str] = field(default_factory=list)


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, str(path))
        if not path.is_file():
            raise AbsaError(f"{path} is not a file. Give the name of a saved file.")
        return path.read_bytes()
    except OSError as error:
        raise AbsaError(f"{path} cannot be read: {error.strerror}.") from error


def read_text(path: Path, encoding: str | None) -> str:
    content = read_bytes(path)
    marked = (name for mark, name in _BYTE_ORDER_MARKS if content.startswith(mark))
    encoding = encoding or next(marked, "utf-8")
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise AbsaError(f"'{encoding}' is not an encoding. Try utf-8, cp1252 or gbk.") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise AbsaError(
            f"{path}, line {line}: not {encoding} text. Name the encoding with --encoding "
            "(`encoding` in Python and params.yaml), such as cp1252, gbk or utf-16-le."
        ) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise AbsaError(
            f"{path}, line {line}: a NUL character, which is not text. If the file is UTF-16, "
            "say so with --encoding utf-16-le or utf-16-be."
        )
    return text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Unlike `splitlines`, leaves alone the Unicode separators that may be part of a text."""
    return enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1)


def filled_lines(path: Path, options: ReadOptions) -> Iterator[tuple[int, str]]:
    lines = numbered_lines(read_text(path, options.encoding))
    return ((number, line) for number, line in lines if line.strip())
