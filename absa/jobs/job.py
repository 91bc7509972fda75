"""A job is a unit of work, with a key that says whether it has been done before."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from absa.base.folders import file_digest
from absa.base.storage import read_records, write_records
from absa.jobs.code import code_digest
from absa.jobs.store import Entry

# A model's folder also holds these. No job reads them, so another evaluation set repeats none.
_ANSWERS = ("predictions", "cut.json")
Record = TypeVar("Record")
_FILE = "records.jsonl"


@dataclass(frozen=True)
class Job:
    """A job calls `function(folder, **inputs)`, which writes the result into an empty folder."""

    title: str
    function: Callable[..., Any]
    inputs: Mapping[str, Any]
    # Relative to the other jobs of a stage. It serves only to estimate the time left.
    cost: float = 1.0
    # What stands in the key for an input, if the result depends on only a part of that input.
    keyed_as: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        """Return a digest of the inputs and the code. A path counts by its content."""
        inputs = {**self.inputs, **self.keyed_as}
        identity = [self.function.__name__, code_digest(self.function.__module__), inputs]
        text = json.dumps(identity, sort_keys=True, default=_plain)
        return hashlib.sha256(text.encode()).hexdigest()

    @property
    def entry(self) -> Entry:
        return Entry(self.function.__name__, self.key)

    def has_inputs(self) -> bool:
        """Tell whether the files that it reads exist. Until they do, a job has no key."""
        return all(path.exists() for path in _paths(self.inputs))

    def is_done(self) -> bool:
        return self.has_inputs() and self.entry.is_finished()

    def expected_result(self) -> Path:
        """Return the result's folder, for a later job to read. It exists once this one is done."""
        if not self.has_inputs():
            # It has no key yet. This path never exists, so the later job lacks its inputs too.
            return Entry(self.function.__name__, "none").result
        return self.entry.result


def _paths(inputs: Mapping[str, Any]) -> Iterator[Path]:
    for value in inputs.values():
        if isinstance(value, Path):
            yield value
        elif isinstance(value, Mapping):
            yield from _paths(value)


def _plain(value: object) -> object:
    if isinstance(value, Path):
        if value.is_dir():
            return {path.name: path for path in value.iterdir() if path.name not in _ANSWERS}
        status = value.stat()
        return _content(value.absolute(), status.st_ino, status.st_ctime_ns, status.st_size)
    if isinstance(value, BaseModel):
        return value.model_dump()
    if is_dataclass(value):
        return vars(value)
    raise TypeError(f"a job cannot be keyed by a {type(value).__name__}")


@lru_cache(maxsize=256)
def _content(path: Path, *stamp: int) -> str:
    """Return a file's digest. It is cached by `stamp`, since many jobs name the same weights."""
    return file_digest(path)


class Memo:
    """This keeps the records of calls on one model in the job store, outside a study.

    Nothing is stored for a model without a fingerprint.
    """

    def __init__(self, fingerprint: str | None) -> None:
        self._model = None
        if fingerprint is not None:
            self._model = fingerprint + code_digest("absa.api.load")
        self.notes: list[str] = []

    def records(
        self,
        function: Callable[..., Any],
        key: Any,
        call: Callable[[], list[Record]],
        kind: type[Record],
    ) -> list[Record]:
        """Return the stored records, or else those of `call`. `function` serves only as a key."""
        if self._model is None:
            return call()
        entry = Job("", function, {"model": self._model, "key": key}).entry
        try:
            if entry.is_finished():
                entry.mark_used()
            else:
                with entry.claimed(wait=True):
                    entry.fill(lambda folder: write_records(folder / _FILE, call()))
            return read_records(entry.result / _FILE, kind)
        except OSError as error:
            self._model = None
            self.notes.append(f"A stopped run starts anew, as the job store is not usable: {error}")
            return call()
