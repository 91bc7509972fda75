"""The flags that say how to read a file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from absa.base.progress import say
from absa.cli.values import pair, pairs

if TYPE_CHECKING:
    from absa.data.reading import Reading, ReadOptions


def add_reading(parser: ArgumentParser, *, rationales: bool = True) -> None:
    add = parser.add_argument_group("reading a file").add_argument
    add("--format", help="csv, xlsx, json, text or a research format (default: detected)")
    add("--encoding", help="such as cp1252 or gbk (default: Unicode)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add(
        "--column",
        type=pair,
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help="the column of the text, label, aspect, target, rationale, domain or id; "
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
    add("--domain", help="the domain of the examples that name none")
    if rationales:
        add(
            "--rationales",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help="a research file to take human rationales from, such as .aio; can be repeated",
        )


def read_options(arguments: Namespace) -> "ReadOptions":
    from absa.data.reading import ReadOptions

    return ReadOptions(
        format=arguments.format,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        columns=dict(arguments.column),
        label_map=dict(arguments.label_map),
        domain=arguments.domain,
    )


def read(path: Path, arguments: Namespace) -> "Reading":
    from absa.data.readers import read_file

    reading = read_file(path, read_options(arguments), arguments.rationales)
    for note in reading.notes:
        say(f"{path}: {note}.")
    counts = (f"{name.replace('_', ' ')}: {n}" for name, n in sorted(reading.counts.items()))
    say(f"{path}: {'; '.join(counts)}")
    return reading
