"""Running the examples on a page of the docs, in the current folder."""

import io
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

from absa.cli.main import main
from helpers import ROOT

# It stands for the reader's own repository. test_sharing.py makes such a call on a real one.
_PLACEHOLDER = "REPOSITORY"


class Ran(NamedTuple):
    # Each command's arguments, with what it printed on standard output.
    commands: list[tuple[list[str], str]]
    # What the Python blocks defined.
    names: dict


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def examples(text):
    """In the order of the page: the code of a Python block, or the arguments of a command."""
    found = []
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            found += [code] if _PLACEHOLDER not in code else []
            continue
        for line in code.replace("\\\n", "").splitlines():
            words = shlex.split(line, comments=True) if line.startswith("absa ") else []
            # `absa plan` replaces the process. test_pipeline.py runs it.
            found += [words[1:]] if words and words[1] != "plan" else []
    return found


def output(arguments):
    with redirect_stdout(io.StringIO()) as printed:
        main(arguments)
    return printed.getvalue()


def run_page(text, data_page):
    """The pages use the bundled corpus, and as reviews.csv the first table of `data_page`."""
    Path("data").symlink_to(ROOT / "data")
    Path("reviews.csv").write_text(blocks(data_page, "csv")[0], encoding="utf-8")
    ran = Ran([], {})
    for example in examples(text):
        if isinstance(example, str):
            exec(example, ran.names)
        else:
            ran.commands.append((example, output(example)))
    return ran
