"""Every kind of selector by name, its settings, and the record that a study stores of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from absa.base.errors import AbsaError, suggest
from absa.base.storage import read_record
from absa.models.model import Model
from absa.rationales.ranking import Ranked
from absa.rationales.selectors import elbow, fitted, fixed, sufficient, threshold
from absa.rationales.selectors.rule import Rule
from absa.records import Indices
from absa.settings.rationale import Ranking
from absa.settings.section import Section

SELECTORS: dict[str, Rule] = {
    "threshold": threshold.RULE,
    "elbow": elbow.RULE,
    "sufficient": sufficient.RULE,
    "fixed": fixed.RULE,
    "fitted": fitted.RULE,
}


def _known(kind: str) -> str:
    if kind not in SELECTORS:
        raise ValueError(f"unknown selector '{kind}'. {suggest(kind, SELECTORS)}")
    return kind


Kind = Annotated[str, AfterValidator(_known)]


@dataclass(frozen=True, kw_only=True)
class Selector:
    """Chooses each text's rationale, with no gold in view. It can be stored and used elsewhere."""

    kind: Kind
    # A percentage for fixed, a share for threshold and sufficient, the cut for fitted.
    value: float
    span_cost: float
    ranking: Ranking
    word_model: fitted.WordModel | None = None

    @property
    def rule(self) -> Rule:
        return SELECTORS[self.kind]

    def choose(self, texts: Sequence[Ranked], model: Model | None = None) -> list[Indices]:
        sizes = self.rule.sizes(texts, self, model)
        return [self._words(*pair) for pair in zip(texts, sizes, strict=True)]

    def _words(self, ranked: Ranked, size: int) -> Indices:
        top = ranked.top(min(size, len(ranked)), self.span_cost)
        if self.rule.keeps_count:
            return top
        clear = tuple(word for word in top if word in ranked.supporting)
        return clear or tuple(word for word in ranked.order if word in ranked.supporting)[:1]


class SelectorSettings(Section):
    kind: Kind
    value: Annotated[float, Field(ge=0)] | None = None
    # Take the value that agrees best with the training set's rationales.
    tune: bool = False
    # What each unbroken run of words costs, as a share of the text's highest score.
    span_cost: Annotated[float, Field(ge=0)] = 0.0

    @property
    def supervised(self) -> bool:
        return self.tune or SELECTORS[self.kind].learns

    def selector(self, ranking: Ranking) -> Selector:
        """Before any fitting."""
        default, _ = SELECTORS[self.kind].values or (0.0, 0.0)
        value = default if self.value is None else self.value
        return Selector(kind=self.kind, value=value, span_cost=self.span_cost, ranking=ranking)

    @model_validator(mode="after")
    def _value_fits_the_kind(self) -> Self:
        rule = SELECTORS[self.kind]
        if self.tune and (not rule.candidates or self.value is not None):
            kinds = " and ".join(kind for kind, each in SELECTORS.items() if each.candidates)
            raise ValueError(f"tune is for the kinds {kinds}, in place of a value")
        if self.value is not None and rule.values is None:
            raise ValueError(f"the kind {self.kind} takes no value")
        if self.value is not None and rule.values and self.value > rule.values[1]:
            raise ValueError(f"the value of {self.kind} is at most {rule.values[1]}")
        return self


def read_selector(path: Path) -> Selector:
    try:
        selector = read_record(path, Selector)
    except OSError as error:
        raise AbsaError(f"{path} cannot be read: {error.strerror}.") from error
    if selector.rule.learns and selector.word_model is None:
        raise AbsaError(
            f"{path} is a fitted selector with no model. Restore it with `dvc checkout`."
        )
    return selector
