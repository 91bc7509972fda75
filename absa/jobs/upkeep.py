"""List and prune the job store, and copy its jobs to and from a stage's outputs.

The copies are how `dvc push` and `dvc pull` carry jobs.
"""

import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import NamedTuple

from absa.jobs.store import Entry, store_folder

_used: ContextVar[dict[Path, Entry] | None] = ContextVar("used", default=None)
# Without the modes, since DVC may have made the files read-only.
_copy = partial(shutil.copytree, copy_function=shutil.copyfile, dirs_exist_ok=True)


class Stored(NamedTuple):
    entry: Entry
    kind: str
    bytes: int
    days_unused: float


def stored_jobs() -> Iterator[Stored]:
    """List the finished jobs, and stopped ones that have left a checkpoint."""
    names = {(p.parent.name, p.stem) for p in store_folder().glob("*/*") if p.suffix != ".lock"}
    for kind, key in sorted(names):
        entry = Entry(kind, key)
        # A job that finishes just now moves its files.
        with suppress(FileNotFoundError):
            roots = [path for path in (entry.folder, entry.partial) if path.exists()]
            files = [path.stat() for root in roots for path in root.rglob("*") if path.is_file()]
            used = max((file.st_mtime for file in files), default=0)
            size = sum(file.st_size for file in files)
            yield Stored(entry, kind, size, max(time.time() - used, 0) / 86_400)


def prune(days: float) -> list[Stored]:
    """Remove what no run has used for so many days. A job that is running is left alone."""
    removed = []
    for stored in stored_jobs():
        if stored.days_unused >= days:
            with stored.entry.claimed(wait=False) as free:
                if free:
                    stored.entry.remove()
                    removed.append(stored)
    # Every job that was ever started has left one, even if it failed.
    for lock in store_folder().glob("*/*.lock"):
        # A waiting run notices that the file is gone. Windows refuses, and deletes it on release.
        with Entry(lock.parent.name, lock.stem).claimed(wait=False) as free, suppress(OSError):
            if free:
                lock.unlink()
    return removed


def note_use(entries: Iterable[Entry]) -> None:
    if (used := _used.get()) is not None:
        used.update({entry.folder: entry for entry in entries})


@contextmanager
def copied_to(folder: Path) -> Iterator[None]:
    """Replace the jobs in the folder with those that the block used, if it ends well."""
    used: dict[Path, Entry] = {}
    token = _used.set(used)
    try:
        yield
    finally:
        _used.reset(token)
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for entry in used.values():
        _copy(entry.folder, Entry(entry.kind, entry.key, folder).folder)


def fill_store(folder: Path) -> None:
    """Copy the whole jobs in a folder that `copied_to` wrote into the store, if it lacks them."""
    for place in folder.glob("*/*"):
        entry, copy = (Entry(place.parent.name, place.name, at) for at in (None, folder))
        if not entry.folder.exists() and copy.is_finished():
            with entry.claimed(wait=False) as held:
                if held:
                    entry.fill(partial(_copy, copy.result))
