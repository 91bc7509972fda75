"""Read a file's bytes, text or lines, and say what is wrong with one that is not data."""

import bz2
import gzip
import json
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from absa.base.errors import AbsaError
from absa.data.checks import MOST_BYTES, check_size, name_a_few

# What is often found under a data file's name.
_NOT_DATA = {
    rb"version https://git-lfs\S+\s+oid ": "a Git LFS pointer, not the data. Run `git lfs pull`",
    rb"/annex/objects/": "a git-annex pointer, not the data. Run `git annex get`",
    rb"(?i)\s*<(!doctype html|html[ >])": "a web page, not the data. Download the raw file",
    rb"\x1f\x8b|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd": "compressed. Unpack it",
    rb"(?s).{257}ustar[\0 ][\0 0]{2}": "a tar archive. Unpack it",
}
_OPENERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def unpacked_name(path: Path) -> PurePath:
    """Return the name that says what kind of file it is, which for an archive is its content's."""
    if path.suffix.lower() == ".zip":
        with _reading(path), ZipFile(path) as archive:
            return PurePath(_only_file(archive, path).filename)
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


def read_bytes(path: Path) -> bytes:
    """Return a file's content, unpacked if its name says that it is compressed."""
    suffix = path.suffix.lower()
    with _reading(path):
        if suffix == ".zip":
            with ZipFile(path) as archive, archive.open(_only_file(archive, path)) as file:
                content = file.read(MOST_BYTES + 1)
        elif suffix in _OPENERS:
            with _OPENERS[suffix](path) as file:
                content = file.read(MOST_BYTES + 1)
        else:
            content = path.read_bytes()
    check_size(len(content), f"{path}, unpacked,", or_more=True)
    for start, what in _NOT_DATA.items():
        if re.match(start, content):
            raise AbsaError(f"{path} is {what}.")
    return content


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        check_size(path.stat().st_size, str(path))
        if not path.is_file():
            raise AbsaError(f"{path} is not a file. Give the name of a saved file.")
        yield
    # A RuntimeError is how zipfile asks for a password.
    except (OSError, EOFError, BadZipFile, zlib.error, lzma.LZMAError, RuntimeError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise AbsaError(f"{path} cannot be read: {error.strerror}.") from error
        raise AbsaError(
            f"{path} cannot be unpacked. It is damaged, has a password, or is no {path.suffix} "
            "file. Fetch it again (with `git lfs pull` if it is in Git LFS), or unpack it yourself."
        ) from error


def _only_file(archive: ZipFile, path: Path) -> ZipInfo:
    # macOS adds a hidden file for each real one.
    files = [
        each
        for each in archive.infolist()
        if not each.is_dir() and not PurePath(each.filename).name.startswith(".")
    ]
    if len(files) != 1:
        names = name_a_few(each.filename for each in files) or "nothing"
        raise AbsaError(f"{path} holds {names}. Only a .zip of one file is read, so unpack it.")
    check_size(files[0].file_size, f"{path}, unpacked,")
    return files[0]


def visible_paths(folder: Path) -> list[Path]:
    """List what a folder holds, in order and without its hidden files."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise AbsaError(f"{folder} cannot be read: {error.strerror}.") from error


def read_text(path: Path, encoding: str | None, errors: str = "strict") -> str:
    """Decode a file as UTF-8, unless `encoding` or a byte-order mark says otherwise."""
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
    """Number the lines. Unlike `splitlines`, do not split at Unicode's other separators."""
    return enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1)


def filled_lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number."""
    lines = numbered_lines(read_text(path, encoding))
    return ((number, line) for number, line in lines if line.strip())
