"""The command `absa` parses its arguments, and runs the module of the subcommand."""

import io
import os
import sys
import warnings
from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Collection, Sequence
from importlib import import_module
from typing import Any, NoReturn

from absa.base.errors import plain_errors
from absa.base.terminal import printable

# Each is a module of this package, with `add_arguments` and `run`.
COMMANDS = {
    "opinions": "Find the opinions in raw reviews, each with its target, label and evidence.",
    "explain": "Show which words a classifier relies on.",
    "evaluate": "Measure which explanation can be trusted, beside random scores.",
    "audit": "Say whether a classifier is fit to release: its shortcuts, biases and weak spots.",
    "rebalance": "Change training data so that what an audit found no longer tells the label.",
    "repair": "Teach a transformer to ignore what an audit found, with no labels, and prove it.",
    "shortcuts": "Teach a model shortcuts on your data, and see which methods find them.",
    "convert": "Print a file of texts as JSON lines, as it is understood.",
    "init": "Make a study of your own data or model, for `dvc repro` to run.",
    "plan": "List the jobs of the study here, and estimate the time and disk that they need.",
    "store": "Show the size of the store of finished jobs, or prune it.",
}


class _StoreOnce(Action):
    """Refuse a second value for a flag, where the usual action would keep the last."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, flag: str | None = None
    ) -> None:
        earlier = vars(namespace).setdefault("_given", {})
        if earlier.setdefault(self.dest, values) != values:
            raise ArgumentError(
                self, f"given twice, as {earlier[self.dest]} and {values}. Keep one"
            )
        setattr(namespace, self.dest, values)


class Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today could become ambiguous with a later flag.
        super().__init__(allow_abbrev=False, **options)
        self.register("action", None, _StoreOnce)

    def format_help(self) -> str:
        example = self.get_default("example")
        return super().format_help() + (f"\nexample:\n  {example}\n" if example else "")

    def error(self, message: str) -> NoReturn:
        """Escape the message, which can quote file names that the shell filled in."""
        super().error(printable(message))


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
