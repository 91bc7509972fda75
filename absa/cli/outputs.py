"""A command checks the files that it will write first, since a typo could lose the work."""

import os
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from absa.base.errors import AbsaError
from absa.base.terminal import say
from absa.data.reading import Examples


def add_outputs(parser: ArgumentParser, *, latex: bool = True) -> None:
    add = parser.add_argument
    add("--html", type=Path, metavar="FILE", help="write a report")
    add("--save", type=Path, metavar="FILE", help="write the result as JSON, for absa.load_result")
    if latex:
        add("--latex", type=Path, metavar="FILE", help="write LaTeX tables")


def check_outputs(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    taken = {path.resolve(): "the input" for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise AbsaError(f"{path} is {taken[path.resolve()]}. Write this to another file.")
        taken[path.resolve()] = "given for two outputs"
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise AbsaError(f"{path} cannot be written. Give a plain file that may be changed.")
        try:
            with tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
                Path(folder, path.name).touch()
        except OSError as error:
            raise AbsaError(f"{path} cannot be written: {error.strerror}.") from error


def say_notes(notes: Sequence[str], examples: Examples) -> None:
    """Print a result's notes, except those on reading the examples, which have been printed."""
    for note in notes[len(examples.notes) :]:
        say(note)


def write_outputs(writers: Mapping[Path | None, Callable[[Path], object]]) -> None:
    """Write each file that has a path, even if another one fails."""
    problems = []
    for path, write in writers.items():
        if path is not None:
            try:
                write(path)
                say(f"Wrote {path}")
            except AbsaError as error:
                problems.append(str(error))
    if problems:
        raise AbsaError(" ".join(problems))
