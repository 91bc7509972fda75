"""The flags that name a model, and say how to ask it."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from absa.cli.values import listed

if TYPE_CHECKING:
    from absa.models.model import Model


def add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model").add_argument
    add(
        "--model",
        default=".",
        help="a name on huggingface.co, a folder, or a study (default: the study here)",
    )
    add("--labels", type=listed, metavar="A,B,...", help="names for its outputs, in their order")
    add("--question", metavar="TEMPLATE", help="such as 'How is {aspect}?'; '' sends no aspect")
    add("--question-first", action="store_const", const=True, help="put it before the text")
    add("--trust-remote-code", action="store_true", help="let the model run code of its own")


def load_model(arguments: Namespace) -> "Model":
    from absa.api.load import load

    return load(
        arguments.model,
        labels=arguments.labels,
        question=arguments.question,
        question_first=arguments.question_first,
        trust_remote_code=arguments.trust_remote_code,
    )
