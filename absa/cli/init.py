"""Make a retraining study of your own data, for `dvc repro` to run."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa.base.errors import AbsaError
from absa.cli import reading_flags


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR")
    add("--train", type=Path, metavar="FILE", help="labelled texts (default: the bundled corpus)")
    add("--test", type=Path, metavar="FILE", help="other labelled texts, to score and explain")
    add("--encoder", metavar="NAME", help="a BERT-like model or folder (default: English MiniLM)")
    reading_flags.add_reading(parser, rationales=False)


def run(arguments: Namespace) -> None:
    from absa.study.scaffold.folder import create_study, user_file

    paths = {"train": arguments.train, "test": arguments.test}
    if not all(paths.values()) and (any(paths.values()) or arguments.encoder):
        raise AbsaError("give both --train FILE and --test FILE.")
    files, notes = {}, []
    for name, path in paths.items() if arguments.train else ():
        files[name], said = user_file(path, reading_flags.read_options(arguments))
        notes += said
    notes += create_study(arguments.folder, files, arguments.encoder)
    print(
        *notes,
        f"The study is in {arguments.folder}, and its settings are in params.yaml. Next:",
        f"  cd {shlex.quote(str(arguments.folder))}",
        "  absa plan   # its jobs, and the time that they will take",
        "  dvc repro   # runs it, and writes out/report.html",
        sep="\n",
    )
