"""Write the params.yaml of a new study, with all that its data allows."""

import io
import math
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, StrictUndefined
from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from absa.base.errors import AbsaError
from absa.base.folders import SMALL_ENCODER
from absa.data.words import by_text
from absa.models.aspects import categories_of
from absa.records import Example

if TYPE_CHECKING:
    from absa.models.model import Model

_FEWEST_MARKED = 50
_MOST_LABELS = 50
# A small training set gets more epochs, until about this many items have been seen.
_ITEMS_SEEN = 4000
# Joined sentences first cost accuracy, and pay off only after about this many.
_JOINED_ITEMS_SEEN = 16_000
# LIME gets a small fixed budget only where this share of the texts has at most so many words.
_SHORT_SHARE, _SHORT_WORDS = 0.99, 40


def new_params(
    train: Sequence[Example],
    test: Sequence[Example],
    sources: Mapping[str, Sequence[str]],
    encoder: str,
) -> tuple[str, list[str]]:
    """The file's text, and a line on each part that is left out."""
    examples = [*train, *test]
    left_out = []
    has_aspects = any(example.aspect for example in examples)
    if not has_aspects:
        left_out.append("The aspect question is left out: no example has an aspect.")
    marked = sum(all(e.rationales for e in opinions) for opinions in by_text(train).values())
    methods = ["random", "gradient", "lime"]
    if marked >= _FEWEST_MARKED:
        methods += ["random+asw", "lime+asw"]
    else:
        left_out.append(
            f"+asw is left out: its tagger needs {_FEWEST_MARKED} training sentences with "
            f"rationales, and there are {marked}."
        )
    rationales = [f"{method}-25" for method in methods]
    if unmarked := sum(not example.rationales for example in examples):
        left_out.append(
            f"Retraining on human rationales is left out: {unmarked} of {len(examples)} "
            "examples have none."
        )
    else:
        several = any(len(opinions) > 1 for opinions in by_text(examples).values())
        rationales += ["human", "union"] if several else ["human"]
    if not any(example.rationales for example in test):
        left_out.append("Agreement with people is left out: no test example has a rationale.")
    short = sum(len(example.words) <= _SHORT_WORDS for example in examples)
    small = encoder.partition("@")[0] == SMALL_ENCODER.partition("@")[0]
    items_seen = _JOINED_ITEMS_SEEN if has_aspects else _ITEMS_SEEN
    text = _filled(
        "params.yaml.jinja",
        **sources,
        labels=_labels(train, test),
        encoder=encoder,
        question="{aspect}" if has_aspects else None,
        pooling="attention" if categories_of(train) else "aspect",
        epochs=min(max(math.ceil(items_seen / len(train)), 3), 10),
        learning_rate="1.0e-4" if small else "3.0e-5",
        methods=methods,
        short_texts=short >= _SHORT_SHARE * len(examples),
        tagger=marked >= _FEWEST_MARKED,
        rationales=rationales,
        left_out=left_out,
    )
    return text, left_out


def trained_params(keys: Mapping[str, Any], model: "Model", test: Sequence[str]) -> str:
    labels = list(model.labels)
    return _filled("trained.yaml.jinja", keys=keys, labels=labels, test=test, removal=model.removal)


def _filled(name: str, **values: Any) -> str:
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["value"] = yaml_value
    template = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return environment.from_string(template).render(values)


def _labels(train: Sequence[Example], test: Sequence[Example]) -> list[str]:
    labels = sorted({example.label for example in train if example.label})
    if not 2 <= len(labels) <= _MOST_LABELS:
        raise AbsaError(
            f"the training file has {len(labels)} different labels, and a study takes 2 to "
            f"{_MOST_LABELS}. If they are in another column, name it with --column label=NAME."
        )
    if unseen := sorted({example.label for example in test if example.label} - set(labels)):
        raise AbsaError(
            f"the test file has labels that the training file lacks: {', '.join(unseen[:10])}. "
            f"The training file has {', '.join(labels)}. "
            f"Say which is which with --label-map {unseen[0]}=LABEL."
        )
    return labels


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
