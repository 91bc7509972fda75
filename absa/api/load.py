"""`absa.load`."""

from collections.abc import Callable, Sequence
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, TypeAlias

from absa.base.errors import AbsaError
from absa.models.loading.sources import function_model, stored_model
from absa.models.model import Model

if TYPE_CHECKING:
    pass

ModelSource: TypeAlias = str | PathLike[str] | Callable[..., Any]


def load(
    model: ModelSource,
    *,
    labels: Sequence[str] | None = None,
    question: str | None = None,
    question_first: bool | None = None,
    mask_token: str | None = None,
    trust_remote_code: bool = False,
) -> Model:
    """Load a Hugging Face classifier or a study's model, or wrap a function.

    A function takes a list of texts, and a list `aspects` if it has a parameter of that name.
    It returns a row of probabilities a text. `labels` names the outputs, in their order.
    """
    if isinstance(model, str | PathLike):
        if mask_token is not None:
            raise AbsaError("mask_token is for a function. This model has its own.")
        return stored_model(fspath(model), labels, question, question_first, trust_remote_code)
    if not callable(model) or hasattr(model, "save_pretrained"):
        raise AbsaError(
            f"a model is a name, a folder or a function from texts to probabilities, not a "
            f"{type(model).__name__}. Give its predict_proba, or its folder from save_pretrained."
        )
    if question is not None or question_first is not None:
        raise AbsaError("a function asks its own question. Give it a parameter called `aspects`.")
    return function_model(model, labels, mask_token)
