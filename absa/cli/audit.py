"""`absa audit` calls `absa.audit` on a file, and prints its tables and verdicts."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import absa
from absa.api.options import AuditOptions
from absa.base.errors import AbsaError
from absa.base.terminal import json_line, show
from absa.cli import model_flags, reading_flags
from absa.cli.flags import Listed, add_options, given_options, pair, split_at_commas
from absa.cli.outputs import add_outputs, check_outputs, say_notes, write_outputs
from absa.report.terminal import print_tables
from absa.settings.section import validated


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(
        example="absa audit reviews.csv --model NEW --against OLD --html audit.html"
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="at least 30 texts; labels are not needed")
    add(
        "--words",
        action=Listed,
        metavar="A,B,...",
        help="words or phrases to test whether or not they are found; repeats add up",
    )
    add(
        "--group",
        type=pair,
        action="append",
        default=[],
        metavar="NAME=A,B,...",
        help="words to test as one; can be repeated",
    )
    add("--aspect", help="what the sentiment is about, for texts that name nothing")
    add("--json", action="store_true", help="print the results as one JSON object")
    add_outputs(parser)
    model_flags.add_model(parser)
    add = parser.add_argument_group("a second model").add_argument
    add(
        "--against",
        metavar="MODEL",
        help="a name, NAME@REVISION or a folder; it is asked as the first is",
    )
    add("--against-labels", type=split_at_commas, metavar="A,B,...", help="names for its outputs")
    group = parser.add_argument_group("the tests")
    add_options(group, AuditOptions)
    add = group.add_argument
    add("--asw-train", type=Path, metavar="FILE", help="targets and rationales for the tagger")
    reading_flags.add_reading(parser)


def run(arguments: Namespace) -> None:
    files = (arguments.save, arguments.html, arguments.latex)
    check_outputs([arguments.file, arguments.asw_train, *arguments.rationales], files)
    if arguments.against_labels and not arguments.against:
        raise AbsaError("--against-labels is for a second model. Give --against.")
    groups = [(word, [word]) for word in dict.fromkeys(arguments.words or ())]
    groups += [(name, split_at_commas(members)) for name, members in arguments.group]
    if len(dict(groups)) < len(groups):
        raise AbsaError("--group gives a name that is taken. Use another name.")
    keywords = given_options(arguments, AuditOptions)
    keywords["words"] = dict(groups)
    # A mistake is found before the files are read and the model is loaded.
    validated(AuditOptions, keywords)
    asw_train = reading_flags.read_asw_train(arguments, arguments.file)
    examples = reading_flags.read(arguments.file, arguments, arguments.asw_train)
    found = absa.audit(
        model_flags.load_model(arguments),
        examples,
        against=arguments.against and model_flags.load_second_model(arguments),
        aspect=arguments.aspect,
        domain=arguments.domain,
        asw_train=asw_train,
        progress=True,
        **keywords,
    )
    found.settings["file"] = str(arguments.file)
    try:
        if arguments.json:
            show(json_line(found.to_dict()))
        else:
            print_tables([] if any(files) else found.tables(), found.verdicts)
    finally:
        say_notes(found.notes, examples)
        write_outputs(dict(zip(files, (found.save, found.to_html, found.to_latex), strict=True)))
