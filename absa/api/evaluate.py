"""`absa.evaluate` measures methods against each other, and against random scores."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from os import PathLike
from typing import Any

from pandas import DataFrame

from absa.api.load import ModelSource, load
from absa.api.options import MethodOptions
from absa.api.request import Named, Request, by_name, measures_of, request_of
from absa.api.run import FailureWarning, Results, Run
from absa.base.errors import AbsaError
from absa.data.function_words import closed_class_words
from absa.data.inputs import OneOrEach, as_examples, with_model_labels
from absa.evaluation.case import Context, Measure
from absa.evaluation.evaluator import Evaluator
from absa.evaluation.frame import ProbedText, method_values, original_places
from absa.evaluation.limits import limit_finder
from absa.evaluation.verdicts import Score, judge
from absa.rationales.selector import SelectorSettings
from absa.records import Example
from absa.report.tables.scores import MeasureInfo
from absa.results.evaluation import Evaluation
from absa.results.explanation import explanation_of
from absa.saliency.functions import given_scores
from absa.saliency.methods import METHODS
from absa.settings.names import CONTROL, with_controls
from absa.settings.section import validated_arguments

_SEEDS_FOR_STABILITY = 3


def evaluate(
    model: ModelSource,
    examples: Iterable[str | Example] | Any,
    *,
    aspect: OneOrEach = None,
    domain: OneOrEach = None,
    for_label: OneOrEach = None,
    method: "Named | None" = None,
    scores: Mapping[str, Iterable[Any]] | None = None,
    measures: "Named | None" = None,
    train: Iterable[Example] | Any = None,
    queries: int | None = None,
    precision: float | None = None,
    seed: int | Sequence[int] = 0,
    length: float | Sequence[float] | None = None,
    removal: str | None = None,
    asw_train: Sequence[Example] | None = None,
    asw_groups: str | None = None,
    asw_order: str | None = None,
    preset: str | None = None,
    options: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Evaluation:
    """Compare methods with random scores and with each other, and say which can be believed.

    Parameters
    ----------
    model : Model, or anything that `absa.load` takes
        The classifier to explain.
    examples : list of str or Example, pandas frame or Hugging Face dataset
        It takes 20 different texts for a verdict. Labels give the accuracy, and human rationales
        the agreement.
    aspect, domain, for_label : str or list of str, optional
        As for `absa.explain`.
    method : str, function, dict or list, optional
        As for `absa.explain`. The default is "search" and "gated-gradient", or none beside
        `scores`. Without gradients it is "search" alone, and where `absa.explain` would choose
        "lime" it is that and "occlusion".
        "random" is always added, and "random+asw" beside any "+asw" method.
    scores : dict, optional
        Scores made elsewhere: for each name, a list with each example's scores, one a word.
    measures : str, function, dict or list, optional
        The default is "comprehensiveness", "sufficiency", "token_f1" and "average_precision".
        There are also "aopc_comprehensiveness", "aopc_sufficiency", their normalised forms
        "naopc_comprehensiveness" and "naopc_sufficiency", "rbo_comprehensiveness",
        "rbo_sufficiency", "auprc", "iou_f1", "weighted_f", "map", "stability", "words" and "spans".
        Your own is a function from a `Case` to a number, or to None where it does not apply. Set
        its attribute `greater_is_better` to False if less is better.
    train : list of Example, pandas frame or Hugging Face dataset, optional
        At least 100 other labelled texts. A small model, the evaluator, learns from them under
        random masks. Its accuracy with each rationale alone, and without it, joins the measures as
        "evaluator_keep" and "evaluator_drop". The `examples` then need labels.
    seed : int or list of int, default=0
        With several, figures are their means, and "stability" joins the default measures.
    length : float or list of float, default=25
        The percentage of the words in a rationale. All methods get the same, since a longer
        rationale is more comprehensive whoever picks it.
    queries, precision, removal, preset, progress : optional
        As for `absa.explain`.
    asw_train, asw_groups, asw_order, options : optional
        As for `absa.explain`. `options` may also have "rbo", and "evaluator" with the keys of a
        study's classifier, such as "encoder".

    Returns
    -------
    Evaluation
        Its `verdicts` are sentences, and `to_frame()` has the figures.

    Raises
    ------
    AbsaError
        For a mistake in the input, or if the model fails on every example.

    Examples
    --------
    >>> import absa
    >>> def classify(texts):
    ...     return [[0.1, 0.9] if "lovely" in text else [0.7, 0.3] for text in texts]
    >>> texts = [f"Room {number} had a lovely view of the sea" for number in range(30)]
    >>> absa.evaluate(classify, texts, method="occlusion").verdicts[0]
    'Comprehensiveness: occlusion beats random.'
    """
    keywords = validated_arguments(MethodOptions, locals())
    if isinstance(examples, str | PathLike):
        raise AbsaError(f"evaluate takes a list of texts, or absa.read({str(examples)[:60]!r}).")
    if isinstance(train, str | PathLike):
        raise AbsaError(f"train takes examples, as in absa.read({str(train)[:60]!r}).")
    if not isinstance(scores, Mapping | None):
        raise AbsaError("scores is a map from a name to a list with each example's scores.")
    given = as_examples(examples, aspect, domain)
    # Ids can repeat, so an example is known by its identity. That is settled further down.
    places: dict[int, int] = {}
    own = {name: given_scores(name, each, given, places) for name, each in (scores or {}).items()}
    by_default = method is None and not own
    chosen = {} if method is None else by_name(method, "method")
    methods = [{name: function or name} for name, function in chosen.items()]
    request = request_of(CONTROL if by_default else [*methods, own], keywords, options)
    problems: list[str] = []
    wanted = measures_of(measures, request, problems.append)
    model = load(model)
    if by_default:
        request = replace(request, methods=request.default_methods(model, given))
    request = _with_controls_and_seeds(request, wanted)
    fixed = SelectorSettings(kind="fixed", value=request.lengths[0])
    selector = fixed.selector(request.sections.rationale.ranking)
    run = Run(model, given, request, selector, for_label=for_label, measures=wanted.values())
    run.examples = with_model_labels(given, run.model.labels)
    places.update({id(example): place for place, example in enumerate(run.examples)})
    if "map" in wanted:
        # An original that can't be told is refused before the model is asked anything.
        original_places(run.examples)
    vocabulary = {word.lower() for example in run.examples for word in example.words}
    context = Context(
        lambda seed: run.model, closed_class_words(vocabulary), request.sections.rbo, limit_finder()
    )
    evaluator = _evaluator(run, train, aspect, domain)
    wanted = wanted | (evaluator.measures() if evaluator else {})
    results: list[Results] = []

    def collect(found: Results) -> None:
        results.append(found)
        # Here, where the progress shows.
        if any(measure.limited for measure in wanted.values()):
            context.limits(run.model, next(iter(found.values())).ranked)
        if evaluator:
            asked = product(found.values(), request.lengths)
            evaluator.ask((r.ranked.example, r.ranked.at_length(length)) for r, length in asked)

    run.results(asw_train, shown=progress, on_example=collect)
    return _evaluation(run, results, wanted, context, given.notes, list(own), problems)


def _evaluator(run: Run, train: Any, aspect: OneOrEach, domain: OneOrEach) -> Evaluator | None:
    sections = run.request.sections
    if train is None:
        if "evaluator" in run.request.options:
            run.notes.append("evaluator is not used: no train is given.")
        return None
    # Only now: it brings in torch.
    from absa.api.evaluator import trained_evaluator

    try:
        given = as_examples(train, *(e if isinstance(e, str) else None for e in (aspect, domain)))
        labelled = with_model_labels(given, run.model.labels)
    except AbsaError as error:
        raise AbsaError(f"train: {error}") from None
    settings, seed = sections.evaluator, run.request.keywords.seed[0]
    evaluator, notes = trained_evaluator(
        labelled, run.examples, settings, sections.rationale.removal, seed
    )
    run.notes += [*(f"train: {note}" for note in given.notes), *notes]
    return evaluator


def _with_controls_and_seeds(request: Request, measures: Mapping[str, Measure]) -> Request:
    """Add the random methods to compare with, and the further seeds that stability needs."""
    keywords = request.keywords
    if "stability" in measures and len(keywords.seed) == 1:
        seeds = [keywords.seed[0] + step for step in range(_SEEDS_FOR_STABILITY)]
        keywords = keywords.model_copy(update={"seed": seeds})
    return replace(request, methods=with_controls(request.methods), keywords=keywords)


def _evaluation(
    run: Run,
    results: Sequence[Results],
    measures: Mapping[str, Measure],
    context: Context,
    notes: Sequence[str],
    given_scores: Sequence[str],
    problems: Sequence[str],
) -> Evaluation:
    request, seeds = run.request, run.request.keywords.seed
    texts = {
        name: {s: [ProbedText(r[name, s].ranked, r[name, s].probe) for r in results] for s in seeds}
        for name in request.methods
    }
    values = method_values(texts, request.lengths, measures, context)
    # One list of scores would only be compared with itself.
    values = values[~(values["method"].isin(given_scores) & (values["measure"] == "stability"))]
    scores, comparisons, verdicts = judge(values, measures, trainings=False)
    left_out = [
        *_without_values(values, request.methods),
        *_left_out(scores, values, measures, len(results)),
    ]
    if problems:
        left_out.append(f"{problems[0]} Such values are left out: {len(problems)} in all.")
        warnings.warn(left_out[-1], FailureWarning, stacklevel=3)
    if not scores:
        raise AbsaError(" ".join(left_out) or "no example has a value for every method.")
    by_method = {
        name: [explanation_of(*each[name, seeds[0]]) for each in results]
        for name in request.methods
    }
    right = [each.label == each.gold_label for each in by_method[CONTROL] if each.gold_label]
    has_evaluator = "evaluator_keep" in measures
    evaluator = request.sections.model_dump(include={"evaluator"} if has_evaluator else set())
    return Evaluation(
        verdicts=verdicts,
        notes=[*notes, *run.notes, *left_out, *_caveats(request, measures)],
        accuracy=100 * sum(right) / len(right) if right else None,
        scores=scores,
        comparisons=comparisons,
        failures=run.failures,
        settings=run.described() | {"measures": list(measures)} | evaluator,
        measures={
            n: MeasureInfo(m.title, m.meaning, m.sign, m.percent) for n, m in measures.items()
        },
        values=_columns(values),
        by_method=by_method,
    )


def _columns(values: DataFrame) -> dict[str, list[Any]]:
    """Return the columns for JSON, with None for NaN, as in a measure that has no length."""
    plain = values.astype(object).where(values.notna(), None)
    return {str(name): column.tolist() for name, column in plain.items()}


def _without_values(values: DataFrame, methods: Sequence[str]) -> Iterator[str]:
    for measure, rows in values.groupby("measure", sort=False):
        if lacking := [name for name in methods if name not in set(rows["method"])]:
            note = f"The measure {measure} has no value for {', '.join(lacking)}."
            if CONTROL in lacking:
                note += " Nothing can be compared with it."
            yield note


def _left_out(
    scores: Sequence[Score], values: DataFrame, measures: Mapping[str, Measure], total: int
) -> Iterator[str]:
    counts = {score.measure: score.examples for score in scores}
    titles: dict[tuple[str, int], list[str]] = {}
    for name, measure in measures.items():
        if name in counts or name not in set(values["measure"]):
            titles.setdefault((measure.needs, counts.get(name, 0)), []).append(measure.title)
    for (needs, count), names in titles.items():
        if not count:
            yield f"Left out, as no example has {needs}: {', '.join(names)}."
        elif count < total:
            yield f"Over the {count} of {total} examples that have {needs}: {', '.join(names)}."


def _caveats(request: Request, measures: Mapping[str, Measure]) -> Iterator[str]:
    if not any(measure.probed for measure in measures.values()):
        return
    if "search" in request.bases:
        yield "search optimises comprehensiveness and sufficiency, so those alone prove little."
    methods = set(request.bases) - {CONTROL}
    hiding = {name for name in methods if name in METHODS and METHODS[name].hides_words}
    if hiding and hiding != methods:
        yield (
            "Comprehensiveness and sufficiency hide words, which favours the methods that do so "
            "too. An evaluator (--train), or retraining in a study, checks the ranking."
        )
