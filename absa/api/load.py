"""`absa.load` turns any kind of classifier into a `Model`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from os import PathLike
from typing import Any, Protocol, TypeAlias

from absa.base.errors import AbsaError
from absa.models.loading.options import LoadOptions
from absa.models.loading.sources import model_from
from absa.models.model import Model
from absa.settings.section import validated_arguments


class Estimator(Protocol):
    def predict_proba(self, texts: list[str], /) -> Any: ...


# Models and pipelines are callable too.
ModelSource: TypeAlias = str | PathLike[str] | Callable[..., Any] | Estimator | Model


def load(
    source: ModelSource,
    *,
    tokenizer: Any = None,
    revision: str | None = None,
    prompt: str | None = None,
    labels: Iterable[object] | None = None,
    name: str | None = None,
    question: str | None = None,
    question_first: bool | None = None,
    mask_token: str | None = None,
    chat_template: bool | None = None,
    multi_label: bool | None = None,
    score_range: Iterable[float] | None = None,
    trust_remote_code: bool = False,
) -> Model:
    """Load or wrap a classifier, to be explained.

    A keyword that does not apply to the source is an error. An object that is passed in is left
    as it was.

    Parameters
    ----------
    source : str, path, model, pipeline, estimator or function
        "absa:reviews", the English aspect model that comes with the package; a name on
        huggingface.co; the folder of a transformers model, of a PEFT adapter or of a
        study; a loaded transformers or PEFT model; a pipeline for text classification, zero-shot
        classification or text generation; an estimator whose `predict_proba` takes texts; or a
        function from a list of texts to a row, or a dict, of probabilities a text. A function with
        a parameter called `aspects` gets each text's aspect there.
    tokenizer : tokenizer, str or path, optional
        Needed with a loaded model. With a name or a folder, it replaces the model's own.
    revision : str, optional
        A commit, tag or branch of a model on the hub.
    prompt : str, optional
        With `{text}`, the source is a language model whose answers are `labels`. With `{label}`,
        it is an entailment model, and this is its hypothesis. Either may use `{aspect}`.
    labels : list of str, optional
        A name for each output. Names that the source has are matched by name, and others by their
        position. Outputs with the same name are added up. A head with one output takes two names,
        for its low and its high end.
    name : str, optional
        What results call the model. The default is the source's own name.
    question : str, optional
        What a transformer gets beside a text that has an aspect, such as `"How is {aspect}?"`.
        With `""` it gets the text alone. A study's model defaults to what it was trained with.
    question_first : bool, optional
        Whether the question goes before the text. For a model from elsewhere it goes after.
    mask_token : str, optional
        What a function or an estimator gets in place of a hidden word. Without one, hidden words
        are deleted.
    chat_template : bool, optional
        Whether the prompt is put into the tokenizer's chat template. It is, if there is one.
    multi_label : bool, optional
        Whether several labels can hold at once. The default is what the source says of itself.
    score_range : (float, float), optional
        The lowest and the highest score of a regression head, which needs them.
    trust_remote_code : bool, default=False
        Whether a model may run code of its own, or kernels that it fetches from the hub.

    Returns
    -------
    Model
        For `absa.explain` and `absa.evaluate`. Its `probabilities` asks it directly.

    Raises
    ------
    AbsaError
        If the source can't be loaded, or a keyword does not suit it.

    Examples
    --------
    >>> import absa
    >>> def classify(texts):
    ...     return [[0.1, 0.9] if "lovely" in text else [0.7, 0.3] for text in texts]
    >>> model = absa.load(classify, labels=["negative", "positive"])
    >>> model.probabilities("A lovely view", [[True, True, True], [True, False, True]]).tolist()
    [[0.1, 0.9], [0.7, 0.3]]
    """
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise AbsaError(f"name must be a string that is not blank, not {name!r}.")
    model = model_from(source, validated_arguments(LoadOptions, locals()))
    return model if name is None else replace(model, name=name)
