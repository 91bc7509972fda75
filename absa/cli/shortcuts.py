"""`absa shortcuts` calls `absa.shortcuts` on a file, and prints its tables."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from pandas import DataFrame

import absa
from absa.api.options import ShortcutOptions
from absa.base.terminal import show
from absa.cli import method_flags, reading_flags
from absa.cli.flags import Listed, add_options, given_options
from absa.report.tables.table import Table
from absa.report.terminal import print_tables


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(example="absa shortcuts train.csv --layers 2 --method search lime")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="at least 500 texts with labels, to train on")
    add("--method", nargs="+", action=Listed, help="(default: all but relevance)")
    add_options(parser, ShortcutOptions)
    add("--json", action="store_true", help="print a JSON line for each shortcut and method")
    reading_flags.add_reading(parser)


def run(arguments: Namespace) -> None:
    method_flags.allow_own_modules()
    # A plain list, or the notes on reading it could be printed again.
    examples = list(reading_flags.read(arguments.file, arguments))
    keywords = given_options(arguments, ShortcutOptions)
    found = absa.shortcuts(examples, method=arguments.method, **keywords)
    if arguments.json:
        show(*found.to_json(orient="records", lines=True).splitlines())
    else:
        print_tables(shortcut_tables(found), unlearnt(found))


def shortcut_tables(found: DataFrame) -> Iterator[Table]:
    learnt = found[found["learnt"]]
    if not learnt.empty:
        kinds = learnt["kind"].unique().tolist()
        means = learnt.groupby(["method", "kind"])[["precision", "rank"]].mean().to_dict("index")
        order = learnt.groupby("method")["precision"].mean().sort_values(ascending=False).index
        yield Table(
            "Planted words that each method finds",
            "Precision in percent, and in brackets the rank that it takes to cover them all.",
            ["Method", *map(str.capitalize, kinds)],
            [
                [name, *("{precision:.0f} ({rank:.1f})".format_map(means[name, k]) for k in kinds)]
                for name in order
            ],
        )


def unlearnt(found: DataFrame) -> Iterator[str]:
    missed = found[~found["learnt"]].drop_duplicates(["seed", "kind", "tokens"])
    for row in missed.itertuples():
        yield (
            f"Left out, as the model of seed {row.seed} did not learn it as planted: {row.kind} "
            f"with {row.tokens} words (accuracy {row.accuracy:.0f}%)."
        )
    if not missed.empty:
        yield "More --epochs, --layers or texts may help."
