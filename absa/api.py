"""The public functions. Each imports its heavy parts when it is called."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from absa.audit.inputs import as_examples, with_model_labels
from absa.audit.model import Model, function_model, stored_model
from absa.base.errors import AbsaError
from absa.data.formats import read_file
from absa.data.reading import ReadOptions
from absa.records import Example
from absa.settings.audit import AuditSettings
from absa.settings.loading import validated

if TYPE_CHECKING:
    from absa.audit.evaluation import Evaluation
    from absa.audit.explanations import Explanations

ModelSource: TypeAlias = str | PathLike[str] | Callable[..., Any]
# Every kind of model can serve these.
COMPARED = ("lime", "occlusion")


def read(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    label_map: Mapping[Any, str] | None = None,
    domain: str | None = None,
    rationales: Sequence[str | PathLike[str]] = (),
) -> list[Example]:
    """Read a file of texts, with human rationales from other files if any are given."""
    if isinstance(rationales, str | PathLike):
        raise AbsaError(f"rationales takes a list of files, as in [{str(rationales)!r}].")
    options = ReadOptions(
        format=format,
        encoding=encoding,
        sheet=sheet,
        columns=columns or {},
        label_map={str(old): str(new or "") for old, new in (label_map or {}).items()},
        domain=domain,
    )
    return read_file(Path(path), options, [Path(each) for each in rationales]).examples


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


def explain(
    model: Model | ModelSource,
    examples: str | Example | Iterable[str | Example],
    *,
    aspect: str | None = None,
    domain: str | None = None,
    method: str | Sequence[str] = "lime",
    queries: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    selector: str | PathLike[str] | None = None,
    length: float | None = None,
    span_cost: float = 0,
    removal: str | None = None,
    asw_train: Sequence[Example] | None = None,
    asw_groups: str = "aspect",
    asw_order: str = "aspect-first",
    progress: bool = False,
) -> "Explanations":
    """Score each word of each text for the label that the model predicts.

    The rationale is the words that speak most for that label: as many as `selector` says, or
    `length` percent of them.
    """
    settings = _settings(
        method,
        queries=queries,
        precision=precision,
        seed=seed,
        selector=fspath(selector) if isinstance(selector, PathLike) else selector,
        length=length,
        span_cost=span_cost,
        removal=removal,
        asw_groups=asw_groups,
        asw_order=asw_order,
    )
    given = as_examples(examples, aspect, domain)

    from absa.audit.audit import Audit
    from absa.audit.explanations import Explanations

    audit = Audit(_loaded(model), given, settings)
    try:
        audit.examples = with_model_labels(given, audit.model.labels)
    except AbsaError as mismatch:
        # An explanation does not depend on them.
        audit.examples = [replace(example, label=None) for example in given]
        audit.notes.append(f"Predictions are not marked right or wrong, because {mismatch}")
    found = audit.explain(settings.methods, asw_train, progress=progress)
    in_turn = (each for case in zip(*found.values(), strict=True) for each in case)
    return Explanations(in_turn, audit.notes, audit.described(settings.methods))


def evaluate(
    model: Model | ModelSource,
    examples: Iterable[str | Example],
    *,
    aspect: str | None = None,
    domain: str | None = None,
    method: str | Sequence[str] = COMPARED,
    queries: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    length: float = 25,
    removal: str | None = None,
    asw_train: Sequence[Example] | None = None,
    asw_groups: str = "aspect",
    asw_order: str = "aspect-first",
    progress: bool = False,
) -> "Evaluation":
    """Compare methods with random scores: on faithfulness, and on agreement with people."""
    # One length for all, since a longer rationale is more comprehensive whoever picks it.
    settings = _settings(
        method,
        queries=queries,
        precision=precision,
        seed=seed,
        selector="fixed",
        length=length,
        removal=removal,
        asw_groups=asw_groups,
        asw_order=asw_order,
    )
    if isinstance(examples, str | PathLike):
        raise AbsaError(f"evaluate takes a list of texts, or absa.read({str(examples)[:60]!r}).")
    given = as_examples(examples, aspect, domain)

    from absa.audit.audit import Audit
    from absa.audit.evaluation import evaluation_of, with_controls

    audit = Audit(_loaded(model), given, settings)
    audit.examples = with_model_labels(given, audit.model.labels)
    found = audit.explain(with_controls(settings.methods), asw_train, progress=progress)
    return evaluation_of(audit, found)


def _loaded(model: Model | ModelSource) -> Model:
    return model if isinstance(model, Model) else load(model)


def _settings(method: str | Sequence[str], **given: Any) -> AuditSettings:
    methods = [method] if isinstance(method, str) else list(method)
    return validated(AuditSettings, {"methods": methods, **given})
