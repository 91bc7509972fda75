"""Measure which explanation can be trusted, beside random scores."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa.base.errors import AbsaError
from absa.base.progress import say
from absa.cli import model_flags, options, reading_flags, values


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file", type=Path, metavar="FILE", help="texts, with labels and rationales if there are any"
    )
    add(
        "--method",
        type=values.listed,
        nargs="+",
        action="extend",
        help=f"{options.METHOD_HELP} (default: lime occlusion)",
    )
    add("--limit", type=int, metavar="N", help="use a random sample of at most so many examples")
    add("--length", type=float, default=25, metavar="L", help="%% of words to keep (default: 25)")
    add("--json", action="store_true", help="print the results as one JSON object")
    options.add_explaining(parser)
    reading_flags.add_reading(parser)


def run(arguments: Namespace) -> None:
    import absa
    from absa.api.evaluate import COMPARED
    from absa.data.splits import sample

    options.check_outputs(arguments.file, arguments.html)
    methods = [name for names in arguments.method or [COMPARED] for name in names]
    keywords = options.explaining_keywords(arguments, methods)
    everything = reading_flags.read(arguments.file, arguments).examples
    limit = len(everything) if arguments.limit is None else arguments.limit
    examples = sample(everything, limit, balanced=False)
    if not examples:
        raise AbsaError(f"--limit {limit} leaves no whole sentence. Raise it.")

    found = absa.evaluate(model_flags.load_model(arguments), examples, progress=True, **keywords)
    found.settings["file"] = str(arguments.file)
    if len(examples) < len(everything):
        found.notes.append(
            f"This is a random sample of {len(examples)} of {len(everything)} examples."
        )
    if arguments.html:
        found.to_html(arguments.html)
        say(f"Wrote {arguments.html}")
    if arguments.json:
        print(json.dumps(found.to_dict(), ensure_ascii=False))
    else:
        from absa.report.comparison import score_tables
        from absa.report.terminal import print_tables

        accuracy = [] if found.accuracy is None else [f"Accuracy: {found.accuracy:.1f}%."]
        print_tables(score_tables(found.scores), [*accuracy, *found.verdicts])
    for note in found.notes:
        say(note)
