"""Parsing the command line."""

import io
import os
import sys
import warnings
from collections.abc import Sequence

from absa.base.errors import plain_errors
from absa.cli import audit, convert, evaluate, explain, init, plan, shortcuts, store
from absa.cli.parser import Parser


def build_parser() -> Parser:
    parser = Parser(
        prog="absa",
        description="Which words does a sentiment classifier rely on?",
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for module in (explain, evaluate, audit, shortcuts, convert, init, plan, store):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    arguments = build_parser().parse_args(argv)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    with plain_errors(), warnings.catch_warnings():
        # The commands print the same as a note.
        warnings.filterwarnings("ignore", "The (model or a method failed|measure ')")
        try:
            arguments.run(arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has all it wants. Keep Python's last flush quiet.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
