"""The flags that say how to read a file."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError
from absa.base.terminal import say
from absa.cli.values import pair, pairs
from absa.data.examples import Examples
from absa.data.labels import renaming
from absa.data.readers import READERS, read_file
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.columns import SYNONYMS


class _Once(Action):
    """By default, a second value would replace the first in silence."""

    def __call__(self, _: Any, arguments: Namespace, value: Any, flag: Any = None) -> None:
        if getattr(arguments, self.dest) not in (None, value):
            raise ArgumentError(self, "given twice. Keep one")
        setattr(arguments, self.dest, value)


def add_reading(parser: ArgumentParser, *, rationales: bool = True) -> None:
    add = parser.add_argument_group("reading a file").add_argument
    add("--format", action=_Once, help=f"one of {', '.join(sorted(READERS))} (default: detected)")
    add("--encoding", action=_Once, help="such as cp1252 or gbk (default: Unicode)")
    add("--sheet", action=_Once, metavar="NAME", help="the sheet of a workbook")
    add(
        "--column",
        type=pair,
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help=f"the column of a field ({', '.join(SYNONYMS)}); "
        "no name leaves it unread; can be repeated",
    )
    add(
        "--label-map",
        type=pairs,
        action="extend",
        default=[],
        metavar="OLD=NEW,...",
        help="rename the file's labels, as in 0=negative,1=positive",
    )
    add("--domain", action=_Once, help="the domain of the examples that name none")
    if rationales:
        add(
            "--rationales",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help="a research file to take human rationales from, such as .aio; can be repeated",
        )


def read_options(arguments: Namespace) -> ReadOptions:
    columns: dict[str, str] = {}
    for field, name in arguments.column:
        if columns.setdefault(field, name) != name:
            raise AbsaError(
                f"--column names the {field} twice, as '{columns[field]}' and '{name}'. Keep one."
            )
    return ReadOptions(
        format=arguments.format,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        columns=columns,
        label_map=renaming(arguments.label_map),
        domain=arguments.domain,
    )


def refuse_without_file(arguments: Namespace) -> None:
    """For a command that was given no file. The domain is not here: typed texts can have one."""
    for name in ("format", "encoding", "sheet", "column", "label_map", "rationales"):
        if getattr(arguments, name, None):
            flag = "--" + name.replace("_", "-")
            raise AbsaError(f"{flag} says how to read a file, and none is given. Remove it.")


def read(path: Path, arguments: Namespace) -> Reading:
    reading = read_file(path, read_options(arguments), arguments.rationales)
    for note in Examples.of(reading, str(path)).notes:
        say(note)
    counts = (f"{name.replace('_', ' ')}: {n}" for name, n in sorted(reading.counts.items()))
    say(f"{path}: {'; '.join(counts)}")
    return reading
