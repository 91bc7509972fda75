"""`absa.explain` scores the words of texts, and chooses their rationales."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from absa.api.load import ModelSource, load
from absa.api.options import ExplainOptions
from absa.api.request import Named, request_of, selector_of
from absa.api.run import Results, Run
from absa.data.inputs import OneOrEach, as_examples, with_labels_if_known
from absa.records import Example
from absa.results.explanation import Explanation, explanation_of
from absa.results.explanations import Explanations
from absa.settings.section import validated_arguments

_FILE_ENDINGS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".txt", ".parquet")


def explain(
    model: ModelSource,
    examples: str | Example | Iterable[str | Example] | Any,
    *,
    aspect: OneOrEach = None,
    domain: OneOrEach = None,
    for_label: OneOrEach = None,
    method: "Named | None" = None,
    queries: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    selector: str | PathLike[str] | None = None,
    length: float | None = None,
    span_cost: float = 0,
    removal: str | None = None,
    asw_train: Sequence[Example] | None = None,
    asw_groups: str | None = None,
    asw_order: str | None = None,
    preset: str | None = None,
    options: Mapping[str, Any] | None = None,
    progress: bool = False,
    callback: Callable[[list[Explanation]], object] | None = None,
) -> Explanations:
    """Score each word of each text, and choose the words that speak most for the label.

    Long work on a model whose weights can be read is kept in the job store as it is done, so the
    same call goes on where it stopped. An example on which the model fails is left out, with a
    warning, and is listed in the result's `failures`.

    Parameters
    ----------
    model : Model, or anything that `absa.load` takes
        The classifier to explain.
    examples : str, Example, list of either, pandas frame or Hugging Face dataset
        The columns of a frame or a dataset are found as in a file.
    aspect, domain : str or list of str, optional
        For the texts that name none: one for all, or one for each. They are never hidden.
    for_label : str or list of str, optional
        The label to score for: one for all, one for each text, or "gold" for each example's own.
        The default is each text's prediction.
    method : str, function, dict or list, optional
        "search", "gated-gradient" (quick), "relevance", "lime", "kernel-shap", "occlusion",
        "gradient", "integrated-gradients", "attention" or "random". Add "+asw" to raise the words
        of each opinion together. The default is "search". It is "lime" for a model without
        gradients if no text has over 500 words, and if you give `queries`, `precision`, a `preset`
        or a study's selector.
        Your own is a function `(model, example)` that returns a score for each of `example.words`;
        a dict gives it a name. It gets `label` and `seed` if it has such parameters.
    queries : int, optional
        How many masked copies of a text "lime" and "kernel-shap" try. Without it they take 512,
        and then up to 4,096 until the rationale is sure.
    precision : float, optional
        The relative error at which those two stop, such as 0.05.
    seed : int, default=0
        For the methods that sample. Scores do not depend on the order of the texts.
    selector : str or path, default="threshold"
        How many words the rationale has: "threshold", "elbow", "sufficient" or "fixed", with a
        value as in "threshold:0.75"; or the file of a study's selector.
    length : float, optional
        Keep this percentage of the words, in place of a selector.
    span_cost : float, default=0
        Prefer few, unbroken spans, as with 0.3.
    removal : {"mask", "delete"}, optional
        How a word is hidden. The default is the model's own way.
    asw_train : list of Example, optional
        Targets and rationales for the tagger behind "+asw". The default is the bundled corpus.
    asw_groups : {"aspect", "all"}, default="aspect"
        Which groups "+asw" raises: those about the text's aspect, or all.
    asw_order : {"aspect-first", "opinion-first"}, default="aspect-first"
        Which words of a group rank higher.
    preset : {"wagner-foster", "li"}, optional
        Follow that paper's conventions, and without a selector its length.
    options : dict, optional
        Any other setting of params.yaml, under "saliency", "rationale" or "aggregation".
    progress : bool, default=False
        Whether to show the time left.
    callback : function, optional
        It gets each example's explanations as soon as they are ready.

    Returns
    -------
    Explanations
        A list with an `Explanation` for each example and method. It displays in a notebook, and
        `print` shows what the command shows.

    Raises
    ------
    AbsaError
        For a mistake in the input, or if the model fails on every example.

    Examples
    --------
    >>> import absa
    >>> def classify(texts):
    ...     return [[0.1, 0.9] if "lovely" in text else [0.7, 0.3] for text in texts]
    >>> [found] = absa.explain(absa.load(classify, labels=["bad", "good"]), "A lovely view")
    >>> found.label, [found.words[word] for word in found.rationale]
    ('good', ['lovely'])
    """
    keywords = validated_arguments(ExplainOptions, locals())
    request = request_of("lime" if method is None else method, keywords, options)
    chooser = selector_of(request, keywords)
    given = as_examples(examples, aspect, domain)
    model = load(model)
    # A study's selector was fitted to another method's scores, most likely LIME's.
    if method is None and not str(selector).endswith(".json"):
        request = replace(request, methods=request.default_methods(model, given)[:1])
    run = Run(model, given, request, chooser, for_label=for_label)
    run.examples = with_labels_if_known(given, run.model.labels, run.notes)
    if given[0].text.lower().endswith(_FILE_ENDINGS) and len(given) == 1:
        run.notes.append(
            f"'{given[0].text}' is explained as a text. For a file, give --input (in Python, "
            "absa.read of it)."
        )
    found: list[Explanation] = []

    def collect(results: Results) -> None:
        ready = [explanation_of(*result) for result in results.values()]
        found.extend(ready)
        if callback is not None:
            callback(ready)

    run.notes += request.unused_by_explain(chooser)
    run.results(asw_train, shown=progress, on_example=collect)
    notes = [*given.notes, *run.notes]
    return Explanations(found, notes, run.described(), run.failures)
