"""A user's labels and names as values that YAML and DVC leave as they are."""

import io
import sys
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString


def yaml_value(value: Any) -> str:
    """On one line. Strings are in double quotes, the one style that can escape any character."""
    yaml = YAML(pure=True)
    yaml.default_flow_style = True
    yaml.width = sys.maxsize
    stream = io.StringIO()
    # Inside a list, because a value on its own would be written as a whole document.
    yaml.dump([_quoted(value)], stream)
    return stream.getvalue().strip()[1:-1]


def _quoted(value: Any) -> Any:
    if isinstance(value, list):
        return [_quoted(each) for each in value]
    return DoubleQuotedScalarString(value) if isinstance(value, str) else value


def dvc_spelling(text: str) -> str:
    """The nearest spelling that DVC does not change when it writes params.yaml or dvc.lock.

    `dvc exp run -S` fills in ${...}, also from the environment, and takes ??? for a missing value.
    An escape is undone at the first rewrite, while a full-width sign lasts, and labels are matched
    without regard to width. U+0085 comes back from DVC as a space.
    """
    return "？？？" if text == "???" else text.replace("${", "＄{").replace("\x85", " ")
