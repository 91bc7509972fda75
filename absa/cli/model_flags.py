"""The flags that name a model, and say how to ask it."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING, Any

from absa.base.errors import AbsaError
from absa.cli.values import listed

if TYPE_CHECKING:
    from absa.models.model import Model

# Each is a keyword of `absa.load`.
_KEYWORDS = (
    "revision", "tokenizer", "labels", "question", "question_first", "prompt", "chat_template",
    "multi_label", "score_range", "trust_remote_code",
)  # fmt: skip


def add_model(parser: ArgumentParser, *, in_study: bool = False) -> None:
    add = parser.add_argument_group("the model").add_argument
    if in_study:
        add("--model", help="a trained model to study, by its name on huggingface.co or its folder")
    else:
        about = "a name on huggingface.co, a folder, or a study (default: the study here)"
        add("--model", default=".", help=about)
        add("--model-name", metavar="NAME", help="what the results call it")
        add("--trust-remote-code", action="store_true", help="let the model run code of its own")
    add("--revision", help="a commit, tag or branch of a model on the hub")
    add("--tokenizer", metavar="NAME", help="a name or a folder, in place of the model's own")
    add("--labels", type=listed, metavar="A,B,...", help="names for its outputs; repeats add up")
    add("--question", metavar="TEMPLATE", help="such as 'How is {aspect}?'; '' sends no aspect")
    add("--question-first", action="store_const", const=True, help="put it before the text")
    add(
        "--prompt",
        metavar="TEMPLATE",
        help="with {text} for a language model, or {label} for zero-shot; needs --labels",
    )
    add("--chat-template", action=BooleanOptionalAction, help="default: used if there is one")
    add("--multi-label", action="store_const", const=True, help="several labels can hold at once")
    add("--score-range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="of a regression head")


def load_model(arguments: Namespace) -> "Model":
    from absa.api.load import load

    keywords = {name: getattr(arguments, name) for name in _KEYWORDS}
    return load(arguments.model, name=arguments.model_name, **keywords)


def load_second_model(arguments: Namespace) -> "Model":
    """Not with the first one's labels: another model may have its outputs in another order."""
    from absa.api.load import load

    own = ("revision", "tokenizer", "labels")
    keywords = {name: getattr(arguments, name) for name in _KEYWORDS if name not in own}
    # A prompt's labels are the answers that it asks for.
    labels = arguments.against_labels or (arguments.labels if arguments.prompt else None)
    return load(arguments.against, labels=labels, **keywords)


def study_settings(arguments: Namespace) -> dict[str, Any]:
    """The flags that were given, as the keys of a trained classifier in params.yaml."""
    flags = {name: getattr(arguments, name, None) for name in ("model", *_KEYWORDS)}
    given = {name: value for name, value in flags.items() if value is not None}
    if given and "model" not in given:
        raise AbsaError(f"--{min(given).replace('_', '-')} is for a trained model. Give --model.")
    if "revision" in given:
        given["model"] += "@" + given.pop("revision")
    return given
