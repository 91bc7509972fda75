"""`absa.evaluate`."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from absa.api.explain import _loaded, _settings
from absa.api.load import ModelSource
from absa.base.errors import AbsaError
from absa.data.inputs import as_examples, with_model_labels
from absa.models.loading.sources import Model
from absa.records import Example

if TYPE_CHECKING:
    from absa.audit.evaluation import Evaluation

COMPARED = ("lime", "occlusion")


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
