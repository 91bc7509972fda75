"""`absa opinions` calls `absa.opinions`, and prints each opinion or sums them up by target."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import absa
from absa.base.errors import AbsaError
from absa.base.terminal import json_line, say, show
from absa.cli import reading_flags
from absa.cli.outputs import add_outputs, check_outputs, say_notes, write_outputs
from absa.data.inputs import FILE_ENDINGS, as_examples
from absa.data.readers import read_file
from absa.data.reading import Examples
from absa.report.exports import check_sheet_name
from absa.report.opinions import target_table
from absa.report.terminal import print_tables


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(example="absa opinions --input reviews.csv --html opinions.html")
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="a review, in quotes")
    add("--input", type=Path, metavar="FILE", help="a file of reviews instead")
    add("--json", action="store_true", help="print a JSON line for each opinion")
    add("--export", type=Path, metavar="FILE", help="write an .xlsx or .csv sheet")
    add_outputs(parser, latex=False)
    reading_flags.add_reading(parser, rationales=False)


def run(arguments: Namespace) -> None:
    if bool(arguments.text) == bool(arguments.input):
        raise AbsaError("give either a text or --input FILE.")
    files = (arguments.save, arguments.html, arguments.export)
    check_outputs([arguments.input], files)
    if arguments.export:
        check_sheet_name(arguments.export)
    if arguments.input:
        reading = read_file(arguments.input, reading_flags.read_options(arguments))
        reviews = Examples.of(reading, str(arguments.input))
        for note in reviews.notes:
            say(note)
    else:
        reading_flags.refuse_without_file(arguments)
        reviews = as_examples(arguments.text, None, None)
        if reviews[0].text.lower().endswith(FILE_ENDINGS):
            say(f"'{reviews[0].text}' is read as a review. For a file, give --input.")
    found = absa.opinions(reviews, progress=len(reviews) > 1)
    write_outputs(dict(zip(files, (found.save, found.to_html, found.to_sheet), strict=True)))
    if arguments.json:
        show(*(json_line(each.to_dict()) for each in found))
    elif not any(files):
        show(*[*map(str, found)] or ["No opinion was found."])
    if arguments.input and not arguments.json:
        print_tables([target_table(found)], [str(found.faithfulness or "")])
    say_notes(found.notes, reviews)
