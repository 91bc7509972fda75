"""`absa repair` calls `absa.repair` on a file, saves the model and prints the proof."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import absa
from absa.api.rebalance import repairable
from absa.base.terminal import say, show
from absa.cli import model_flags, reading_flags
from absa.cli.outputs import check_outputs, say_notes, write_outputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(
        example="absa repair reviews.csv --model NAME --audit audit.json --out repaired"
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="at least 100 texts; labels serve only the proof")
    add("--audit", type=Path, required=True, metavar="FILE", help="what `absa audit --save` wrote")
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new folder for the model")
    add("--html", type=Path, metavar="FILE", help="write the proof as a page")
    add("--aspect", help="what the sentiment is about, for texts that name nothing")
    add("--seed", type=int, default=0, metavar="N", help="for the training (default: 0)")
    model_flags.add_model(parser)
    reading_flags.add_reading(parser, rationales=False)
    parser.set_defaults(rationales=[])


def run(arguments: Namespace) -> None:
    # Only now: it brings in torch, which `--help` has no need of.
    from absa.results.repaired import check_new_folder

    check_new_folder(arguments.out)
    beside = None if arguments.out.exists() else arguments.out
    check_outputs([arguments.file, arguments.audit], [beside, arguments.html])
    repairable(arguments.audit)
    examples = reading_flags.read(arguments.file, arguments)
    repaired = absa.repair(
        model_flags.load_model(arguments),
        examples,
        arguments.audit,
        aspect=arguments.aspect,
        domain=arguments.domain,
        seed=arguments.seed,
        progress=True,
    )
    try:
        show(str(repaired))
    finally:
        say_notes(repaired.proof.notes, examples)
        write_outputs({arguments.out: repaired.save, arguments.html: repaired.proof.to_html})
    if not repaired.worked:
        say("The model is saved all the same. Read the proof before you use it.")
