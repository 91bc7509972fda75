"""The store keeps finished jobs outside any stage's outputs, so that a stopped stage resumes."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from absa.base.errors import AbsaError
from absa.base.folders import cache_folder, folder_digests
from absa.base.terminal import say


def store_folder() -> Path:
    return cache_folder() / "jobs"


class Entry:
    """An entry is one job's folder. It is written under another name, and renamed when whole."""

    def __init__(self, kind: str, key: str, store: Path | None = None) -> None:
        self.kind, self.key = kind, key
        self.folder = (store or store_folder()) / kind / key
        self.result = self.folder / "result"
        self.partial = self.folder.with_suffix(".partial")
        self.lock = self.folder.with_suffix(".lock")

    def is_finished(self) -> bool:
        """Tell whether the result is there, and still as it was written."""
        try:
            written = json.loads((self.folder / "digests.json").read_bytes())
            return bool(written == folder_digests(self.result))
        except (OSError, ValueError):
            return False

    def mark_used(self) -> None:
        # A store that can only be read still serves its results.
        with suppress(OSError):
            (self.folder / "digests.json").touch()

    @contextmanager
    def claimed(self, *, wait: bool) -> Iterator[bool]:
        """Lock the entry, and yield whether that worked. It is freed if the process dies."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.lock)
        with suppress(Timeout):
            lock.acquire(blocking=wait)
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def fill(self, write: Callable[[Path], object]) -> None:
        """Have `write` make the result of this claimed entry. Earlier checkpoints are kept."""
        # Another process may have finished it while this one waited.
        if self.is_finished():
            return
        if self.folder.exists():
            say(f"The stored result {self.folder} is damaged, and is made again.")
            _remove(self.folder)
        result = self.partial / "result"
        _remove(result)
        try:
            with _full_disk_named(self.folder.parent):
                result.mkdir(parents=True)
                write(result)
                (self.partial / "digests.json").write_text(json.dumps(folder_digests(result)))
        except BaseException:
            _remove(result)
            raise
        self.partial.rename(self.folder)
        for leftover in self.folder.iterdir():
            if leftover.name not in ("result", "digests.json"):
                _remove(leftover)

    def remove(self) -> None:
        """Delete the entry, which must have been claimed."""
        _remove(self.folder)
        _remove(self.partial)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def _full_disk_named(folder: Path) -> Iterator[None]:
    """Turn an error about a full disk into an AbsaError.

    It goes by the message, since safetensors and tokenizers raise no OSError.
    """
    try:
        yield
    except Exception as error:
        if not any(sign in str(error) for sign in ("No space left", "quota exceeded")):
            raise
        raise AbsaError(
            f"the disk that holds {folder} is full. Free some space, as with `absa store --prune "
            "30`, or set ABSA_CACHE_DIR, and run again. Finished jobs are kept."
        ) from error
