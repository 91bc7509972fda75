"""`absa audit` calls `absa.audit` on a file, and prints its decision and findings."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import absa
from absa.api.audit import allowed_names, earlier_audit, is_list
from absa.api.options import AuditOptions
from absa.base.errors import AbsaError
from absa.base.terminal import json_line, say, show
from absa.cli import model_flags, reading_flags
from absa.cli.flags import Listed, add_options, given_options, pair, split_at_commas
from absa.cli.outputs import add_outputs, check_outputs, say_notes, write_outputs
from absa.settings.section import validated


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(
        example="absa audit reviews.csv --model NEW --against OLD --html audit.html --check"
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="at least 100 texts; labels are not needed")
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
        help="words to swap for each other, and to test as one; can be repeated",
    )
    add("--aspect", help="what the sentiment is about, for texts that name nothing")
    add("--json", action="store_true", help="print the results as one JSON object")
    add_outputs(parser)
    model_flags.add_model(parser)
    add = parser.add_argument_group("a gate for CI").add_argument
    add("--check", action="store_true", help="exit with status 1 unless the audit passes")
    add(
        "--allow",
        action=Listed,
        metavar="NAME,...",
        help="findings that you accept, or a file with one on each line; repeats add up",
    )
    add("--recheck", type=Path, metavar="FILE", help="test only the findings of a saved audit")
    add("--junit", type=Path, metavar="FILE", help="write the findings as JUnit XML")
    add = parser.add_argument_group("a second model").add_argument
    add(
        "--against",
        metavar="MODEL",
        help="as for --model, or NAME@REVISION; it is asked as the first is",
    )
    add("--against-labels", type=split_at_commas, metavar="A,B,...", help="names for its outputs")
    add_options(parser.add_argument_group("the tests"), AuditOptions)
    reading_flags.add_reading(parser)


def run(arguments: Namespace) -> None:
    files = (arguments.save, arguments.html, arguments.latex, arguments.junit)
    lists = map(Path, filter(is_list, arguments.allow or ()))
    check_outputs([arguments.file, arguments.recheck, *lists, *arguments.rationales], files)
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
    allowed_names(arguments.allow)
    earlier = earlier_audit(arguments.recheck)
    examples = reading_flags.read(arguments.file, arguments)
    found = absa.audit(
        model_flags.load_model(arguments),
        examples,
        against=arguments.against and model_flags.load_second_model(arguments),
        aspect=arguments.aspect,
        domain=arguments.domain,
        allow=arguments.allow,
        recheck=earlier,
        progress=True,
        **keywords,
    )
    found.settings["file"] = str(arguments.file)
    writers = (found.save, found.to_html, found.to_latex, found.to_junit)
    try:
        show(json_line(found.to_dict()) if arguments.json else str(found))
    except BrokenPipeError:
        # A reader such as `head` must not turn a red check green.
        if found.passed or not arguments.check:
            raise
    finally:
        say_notes(found.notes, examples)
        write_outputs(dict(zip(files, writers, strict=True)))
    if arguments.check and not found.passed:
        record = found.record
        names = [*(each.what for each in record.blocking), *record.gaps]
        listed = "; ".join(name for name in names if name not in record.allowed)
        say(f"{found.verdicts[0]} What you accept, --allow takes by name: {listed}")
        sys.exit(1)
