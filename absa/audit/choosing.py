"""The selector of `absa explain`: one by name, or one that a study has fitted."""

from collections.abc import Sequence
from pathlib import Path

from absa.base.errors import AbsaError, suggest
from absa.base.storage import read_record
from absa.models.classifier import Classifier
from absa.rationales.selector import Selector, as_given
from absa.rationales.sufficient import shortest_sufficient
from absa.records import Example, Indices, Saliency
from absa.settings.audit import AuditSettings
from absa.settings.loading import validated
from absa.settings.models import Removal
from absa.settings.rationale import Ranking, SelectorSettings

DEFAULT_SELECTOR = "threshold"
_NAMED = ("threshold", "elbow", "sufficient", "fixed")
# The words that speak most for the label come first.
_RANKING = Ranking(rounding="up", sign="signed", ties="earlier")


def selector_of(settings: AuditSettings) -> Selector:
    """`selector` is KIND, KIND:VALUE or a file. A `length` stands for fixed:LENGTH."""
    name = settings.selector or (DEFAULT_SELECTOR if settings.length is None else "fixed")
    if name.endswith(".json"):
        return _stored(Path(name), settings)
    kind, colon, value = name.partition(":")
    if kind not in _NAMED:
        raise AbsaError(
            f"unknown selector '{kind}'. {suggest(kind, _NAMED)} A fitted one is a study's file, "
            "as in out/rationales/minilm/11/lime/fitted.json."
        )
    try:
        number = float(value) if colon else settings.length
    except ValueError:
        raise AbsaError(f"the selector's value must be a number, as in {kind}:0.5.") from None
    given = {"kind": kind, "value": number, "span_cost": settings.span_cost}
    return as_given(validated(SelectorSettings, given), _RANKING)


def _stored(path: Path, settings: AuditSettings) -> Selector:
    if settings.span_cost:
        raise AbsaError(f"{path} has its own span cost. Leave this one out.")
    try:
        selector = read_record(path, Selector)
    except OSError as error:
        raise AbsaError(f"{path} cannot be read: {error.strerror}.") from error
    if selector.kind == "fitted" and selector.word_model is None:
        raise AbsaError(
            f"{path} is a fitted selector with no model. Restore it with `dvc checkout`."
        )
    return selector


def choose(
    selector: Selector,
    examples: Sequence[Example],
    records: Sequence[Saliency],
    classifier: Classifier,
    removal: Removal,
) -> list[Indices]:
    texts = [selector.ranked(*pair) for pair in zip(examples, records, strict=True)]
    if selector.kind == "sufficient":
        return shortest_sufficient(classifier, texts, selector, removal)
    return [selector.choose(ranked) for ranked in texts]
