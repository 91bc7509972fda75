"""List the jobs of the study here, and estimate the time and disk that they need."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa.base.errors import AbsaError


def add_arguments(parser: ArgumentParser) -> None:
    """It has none: like DVC, it goes by the folder."""


def run(arguments: Namespace) -> None:
    from absa.study.params import load_params

    if not Path("params.yaml").is_file():
        raise AbsaError("there is no params.yaml here. Run this in a study's folder.")
    script = Path(load_params(Path("params.yaml")).code, "stages", "forecast.py")
    if not script.is_file():
        raise AbsaError(f"{script} is missing. Correct `code` in params.yaml.")
    # Jobs are keyed by the study's own copy of the code, so that copy must answer.
    os.execv(sys.executable, [sys.executable, str(script)])
