"""From a path to bytes, text and lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.limits import check_size

# What is often found under a data file's name.
_NOT_DATA = {
    rb"version https://git-lfs\S+\s+oid ": "a Git LFS pointer, not the data. Run `git lfs pull`",
    rb"/annex/objects/": "a git-annex pointer, not the data. Run `git annex get`",
    rb"(?i)\s*<(!doctype html|html[ >])": "a web page, not the data. Download the raw file",
    rb"\x1f\x8b|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd": "compressed. Unpack it",
}


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, str(path))
        if not path.is_file():
            raise AbsaError(f"{path} is not a file. Give the name of a saved file.")
        content = path.read_bytes()
    except OSError as error:
        raise AbsaError(f"{path} cannot be read: {error.strerror}.") from error
    for start, what in _NOT_DATA.items():
        if re.match(start, content):
            raise AbsaError(f"{path} is {what}.")
    return content


def read_text(path: Path, encoding: str | None, errors: str = "strict") -> str:
    content = read_bytes(path)
    # It gives these two names for a byte-order mark. Its other answers are guesses.
    marked = json.detect_encoding(content)
    encoding = encoding or (marked if marked in ("utf-16", "utf-32") else "utf-8")
    try:
        text = content.decode(encoding, errors).removeprefix("\ufeff")
    except LookupError as error:
        raise AbsaError(f"'{encoding}' is not an encoding. Try utf-8, cp1252 or gbk.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AbsaError(
            f"{path}, line {line}: not {encoding} text. Name the encoding with --encoding "
            "(`encoding` in Python and params.yaml), such as cp1252, gbk or utf-16-le."
        ) from error
    if "\0" in text and errors == "strict":
        line = text.count("\n", 0, text.index("\0")) + 1
        raise AbsaError(
            f"{path}, line {line}: a NUL character, which is not text. If the file is UTF-16, "
            "say so with --encoding utf-16-le or utf-16-be."
        )
    return text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Unlike `splitlines`, leaves alone the Unicode separators that may be part of a text."""
    return enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1)


def filled_lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    lines = numbered_lines(read_text(path, encoding))
    return ((number, line) for number, line in lines if line.strip())
