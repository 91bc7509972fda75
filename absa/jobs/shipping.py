"""Turn a job and its result into bytes, for a machine that shares no disk with this one."""

import io
import pickle
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from absa.base.errors import AbsaError
from absa.jobs.code import code_digest
from absa.jobs.job import Job
from absa.jobs.store import Entry

# By path within a folder. A single file is under ".".
Files = dict[str, bytes]


class PackedJob(NamedTuple):
    module: str
    function: str
    code: str
    key: str
    # Each path in them is replaced by its place in a list of files. They are never stored.
    pickled_inputs: bytes


def pack(job: Job) -> tuple[PackedJob, list[Path]]:
    paths: list[Path] = []

    class Packer(pickle.Pickler):
        def persistent_id(self, value: object) -> int | None:
            if not isinstance(value, Path):
                return None
            paths.append(value)
            return len(paths) - 1

    inputs = io.BytesIO()
    Packer(inputs).dump(dict(job.inputs))
    module, name = job.function.__module__, job.function.__name__
    return PackedJob(module, name, code_digest(module), job.key, inputs.getvalue()), paths


def run_packed(packed: PackedJob, *files: Files) -> Files:
    """Run a job on a worker. A retry that lands on the same machine finds the job's checkpoint."""
    if code_digest(packed.module) != packed.code:
        raise AbsaError(
            "a worker has other versions of the numerical libraries than this machine. "
            "Install the same requirements.txt on every node."
        )
    function = getattr(import_module(packed.module), packed.function)
    entry = Entry("for_other_machines", packed.key)
    with entry.claimed(wait=True), tempfile.TemporaryDirectory() as scratch:
        entry.fill(partial(function, **_inputs(packed, files, Path(scratch))))
        result = read_files(entry.result)
        entry.remove()
    return result


def read_files(path: Path) -> Files:
    found = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in found}


def write_files(files: Mapping[str, bytes], path: Path) -> None:
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)


def _inputs(packed: PackedJob, files: Sequence[Files], scratch: Path) -> dict[str, Any]:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: int) -> Path:
            write_files(files[place], scratch / str(place))
            return scratch / str(place)

    return dict(Unpacker(io.BytesIO(packed.pickled_inputs)).load())
