"""Print a file of opinions as JSON lines."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from absa.base.progress import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--format", help="semeval, aio, asqp, acos or csv (default: detected)")
    parser.add_argument("--encoding", help="such as cp1252 or gbk (default: Unicode)")
    parser.add_argument("--domain", help="the domain of the examples that name none")
    parser.add_argument(
        "--rationales",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="an .aio, ASQP or ACOS file to take human rationales from; can be repeated",
    )


def run(arguments: Namespace) -> None:
    from absa.data.formats import read_file
    from absa.data.reading import ReadOptions

    options = ReadOptions(
        format=arguments.format, encoding=arguments.encoding, domain=arguments.domain
    )
    reading = read_file(arguments.file, options, arguments.rationales)
    for example in reading.examples:
        print(json.dumps(asdict(example), ensure_ascii=False))
    counts = (
        f"{name.replace('_', ' ')}: {count}" for name, count in sorted(reading.counts.items())
    )
    say(f"{arguments.file}: {'; '.join(counts)}")
