"""`absa explain` and `absa evaluate` share these flags."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from absa.api.options import MethodOptions
from absa.base.errors import AbsaError
from absa.cli import model_flags, reading_flags
from absa.cli.flags import add_options, pair, split_at_commas
from absa.cli.outputs import add_outputs
from absa.evaluation.measures.table import GROUPS, MEASURES
from absa.saliency.methods import METHODS
from absa.settings.names import is_import_path
from absa.settings.section import merged

_NAMES = (
    f"Methods: {', '.join(METHODS)}; add +asw to aggregate over aspect-sentiment words. "
    f"Measures, for evaluate: {', '.join([*MEASURES, *GROUPS])}. "
    "Your own method or measure is MODULE.FUNCTION. gated-gradient is quick, and "
    "search starts from it; lime, kernel-shap and occlusion need no gradients."
)


def add_shared(parser: ArgumentParser, options: type[MethodOptions]) -> None:
    add = parser.add_argument
    add(
        "--method",
        nargs="+",
        action="append",
        default=[],
        metavar="NAME",
        help="one or more, see below (default: quick ones that suit the model)",
    )
    add("--aspect", help="what the sentiment is about, for texts that name nothing")
    add(
        "--for-label",
        metavar="LABEL",
        help="the label to score for, or gold for each text's own (default: the prediction)",
    )
    add_outputs(parser)
    model_flags.add_model(parser)
    group = parser.add_argument_group("the methods", _NAMES)
    add_options(group, options)
    add = group.add_argument
    add("--asw-train", type=Path, metavar="FILE", help="targets and rationales for +asw to learn")
    add(
        "--set",
        type=pair,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="any other setting, as in rationale.sign=absolute; can be repeated",
    )
    reading_flags.add_reading(parser)


def methods_and_inputs(arguments: Namespace, *, has_input: bool) -> tuple[list[str], list[str]]:
    """Split the values of --method into methods, and the texts or the file that came after them."""
    methods: list[str] = []
    inputs: list[str] = []
    for given in arguments.method:
        count = 1
        while count < len(given):
            base = split_at_commas(given[count])[0].partition("+")[0]
            # A last "reviews.csv" is no MODULE.FUNCTION.
            is_own = is_import_path(base) and count < len(given) - 1
            if not (has_input or base in METHODS or is_own):
                break
            count += 1
        methods += split_at_commas(",".join(given[:count]))
        inputs += given[count:]
    return methods, inputs


def allow_own_modules() -> None:
    """Let MODULE.FUNCTION name a module in the current folder, as `python -m` does."""
    sys.path.append(str(Path.cwd()))


def other_settings(arguments: Namespace) -> dict[str, Any]:
    """Return the values of --set as nested maps, for the keyword `options`."""
    options: dict[str, Any] = {}
    for key, text in arguments.set:
        try:
            setting = YAML(typ="safe", pure=True).load(text)
        except YAMLError:
            raise AbsaError(f"--set {key}: '{text}' is not a valid value.") from None
        for part in reversed(key.split(".")):
            setting = {part: setting}
        if merged(options, setting) != merged(setting, options):
            raise AbsaError(f"--set gives {key} twice. Keep one.")
        options = merged(options, setting)
    return options
