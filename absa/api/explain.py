"""`absa.explain`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from absa.api.load import ModelSource, load
from absa.base.errors import AbsaError
from absa.data.inputs import as_examples, with_model_labels
from absa.models.loading.sources import Model
from absa.records import Example
from absa.settings.audit import AuditSettings
from absa.settings.loading import validated

if TYPE_CHECKING:
    from absa.audit.explanations import Explanations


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


def _loaded(model: Model | ModelSource) -> Model:
    return model if isinstance(model, Model) else load(model)


def _settings(method: str | Sequence[str], **given: Any) -> AuditSettings:
    methods = [method] if isinstance(method, str) else list(method)
    return validated(AuditSettings, {"methods": methods, **given})
