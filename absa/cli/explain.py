"""Show which words a classifier relies on."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa.base.errors import AbsaError
from absa.base.progress import say
from absa.cli import model_flags, options, reading_flags, values


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="a text, in quotes")
    add("--input", type=Path, metavar="FILE", help="a file of texts instead")
    add(
        "--method",
        type=values.listed,
        action="extend",
        help=f"{options.METHOD_HELP}; can be repeated (default: lime)",
    )
    add("--json", action="store_true", help="print a JSON line for each text and method")
    add("--export", type=Path, metavar="FILE", help="write an .xlsx or .csv sheet")
    add("--eraser", type=Path, metavar="FILE", help="write ERASER's JSON lines")
    add = parser.add_argument_group("the rationale").add_argument
    add(
        "--selector",
        metavar="KIND[:VALUE]",
        help="how many words to keep: threshold (the default), elbow, sufficient, fixed, or a "
        "study's .json file",
    )
    add("--length", type=float, metavar="L", help="keep this %% of the words instead")
    add("--span-cost", type=float, default=0, metavar="C", help="prefer fewer spans, as with 0.3")
    options.add_explaining(parser)
    reading_flags.add_reading(parser)


def run(arguments: Namespace) -> None:
    import absa
    from absa.audit.explanations import by_example
    from absa.data.inputs import as_examples
    from absa.report.exports import check_sheet_name
    from absa.report.terminal import print_cases

    if bool(arguments.text) == bool(arguments.input):
        raise AbsaError("give either a text or --input FILE.")
    methods = arguments.method or ["lime"]
    files = (arguments.html, arguments.export, arguments.eraser)
    options.check_outputs(arguments.input, *files)
    if arguments.export:
        check_sheet_name(arguments.export)
    if arguments.eraser and len(methods) > 1:
        raise AbsaError("an ERASER file holds one method. Give one --method.")
    keywords = options.explaining_keywords(arguments, methods, "selector", "span_cost")
    if arguments.input:
        examples = reading_flags.read(arguments.input, arguments).examples
    else:
        examples = as_examples(arguments.text, None, None)
        if arguments.text[0].lower().endswith((".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".txt")):
            say(f"'{arguments.text[0]}' is explained as a text. For a file, give --input.")

    found = absa.explain(
        model_flags.load_model(arguments), examples, progress=len(examples) > 1, **keywords
    )
    for path, write in zip(files, (found.to_html, found.to_sheet, found.to_eraser), strict=True):
        if path:
            write(path)
            say(f"Wrote {path}")
    if arguments.json:
        for each in found:
            print(json.dumps(each.to_dict(), ensure_ascii=False))
    elif not any(files):
        print_cases(by_example(found))
    for note in found.notes:
        say(note)
