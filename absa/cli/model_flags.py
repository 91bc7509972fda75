"""The flags that name a model, and say how to ask it."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING

from absa.cli.values import listed

if TYPE_CHECKING:
    from absa.models.model import Model

# Each is a keyword of `absa.load`.
_KEYWORDS = (
    "revision", "tokenizer", "labels", "question", "question_first", "prompt", "chat_template",
    "multi_label", "score_range", "trust_remote_code",
)  # fmt: skip


def add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model").add_argument
    add(
        "--model",
        default=".",
        help="a name on huggingface.co, a folder, or a study (default: the study here)",
    )
    add("--revision", help="a commit, tag or branch of a model on the hub")
    add("--tokenizer", metavar="NAME", help="a name or a folder, in place of the model's own")
    add("--model-name", metavar="NAME", help="what the results call it")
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
    add("--trust-remote-code", action="store_true", help="let the model run code of its own")


def load_model(arguments: Namespace) -> "Model":
    from absa.api.load import load

    keywords = {name: getattr(arguments, name) for name in _KEYWORDS}
    return load(arguments.model, name=arguments.model_name, **keywords)
