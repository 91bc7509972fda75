"""The command `absa` parses its arguments, and runs the module of the subcommand."""

import io
import os
import sys
import warnings
from collections.abc import Collection, Sequence
from importlib import import_module

from absa.base.errors import plain_errors
from absa.cli.parser import Parser

# Each is a module of this package, with `add_arguments` and `run`.
COMMANDS = {
    "explain": "Show which words a classifier relies on.",
    "evaluate": "Measure which explanation can be trusted, beside random scores.",
    "audit": "Say whether a classifier is fit to release: its shortcuts, biases and weak spots.",
    "shortcuts": "Teach a model shortcuts on your data, and see which methods find them.",
    "convert": "Print a file of texts as JSON lines, as it is understood.",
    "init": "Make a study of your own data or model, for `dvc repro` to run.",
    "plan": "List the jobs of the study here, and estimate the time and disk that they need.",
    "store": "Show the size of the store of finished jobs, or prune it.",
}


def build_parser(wanted: Collection[str] = COMMANDS) -> Parser:
    """Build the parser. Only the wanted commands are imported, so that `absa --help` is quick."""
    parser = Parser(prog="absa", description="Which words does a sentiment classifier rely on?")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in wanted:
            module = import_module(f"absa.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    argv = sys.argv[1:] if argv is None else argv
    arguments = build_parser(argv).parse_args(argv)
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
