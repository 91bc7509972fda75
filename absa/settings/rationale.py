"""Settings of the `rationale` and `selectors` sections: how scores become chosen words."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from absa.settings.models import Removal
from absa.settings.section import Section

Rounding = Literal["nearest", "up"]
SelectorKind = Literal["fixed", "threshold", "elbow", "sufficient", "fitted"]
# No hyphen, because it ends a condition's name, as in keep-lime-adaptive.
SelectorName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
# For the kinds that take a value: the default, and the most that it can be.
_VALUES = {"fixed": (25.0, 100), "threshold": (0.5, 1), "sufficient": (0.9, 1)}


class SelectorSettings(Section):
    kind: SelectorKind
    value: Annotated[float, Field(ge=0)] | None = None
    # Take the value that agrees best with the training set's rationales.
    tune: bool = False
    # What each unbroken run of words costs, as a share of the text's highest score.
    span_cost: Annotated[float, Field(ge=0)] = 0.0

    @property
    def supervised(self) -> bool:
        return self.tune or self.kind == "fitted"

    @property
    def value_or_default(self) -> float:
        return _VALUES.get(self.kind, (0.0,))[0] if self.value is None else self.value

    @model_validator(mode="after")
    def _value_fits_the_kind(self) -> Self:
        if self.tune and (self.kind not in ("fixed", "threshold") or self.value is not None):
            raise ValueError("tune is for the kinds fixed and threshold, in place of a value")
        if self.value is not None and self.kind not in _VALUES:
            raise ValueError(f"the kind {self.kind} takes no value")
        if self.value is not None and self.value > _VALUES[self.kind][1]:
            raise ValueError(f"the value of {self.kind} is at most {_VALUES[self.kind][1]}")
        return self


class Ranking(Section):
    rounding: Rounding = "nearest"
    sign: Literal["absolute", "signed"] = "absolute"
    ties: Literal["later", "earlier", "random"] = "later"


class RationaleSettings(Ranking):
    length: Annotated[float, Field(ge=0, le=100, multiple_of=0.1)] = 50
    removal: Removal = "mask"

    @property
    def thousandths(self) -> int:
        return round(10 * self.length)
