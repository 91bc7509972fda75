"""Settings of the `rationale` section: how scores become chosen words."""

from typing import Annotated, Literal

from pydantic import Field

from absa.settings.models import Removal
from absa.settings.section import Section

Rounding = Literal["nearest", "up"]
# No hyphen, because it ends a condition's name, as in keep-lime-adaptive.
SelectorName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]


class SelectorSettings(Section):
    kind: Literal["threshold", "elbow", "sufficient", "fitted"]


class RationaleSettings(Section):
    length: Annotated[float, Field(ge=0, le=100, multiple_of=0.1)] = 50
    rounding: Rounding = "nearest"
    sign: Literal["absolute", "signed"] = "absolute"
    ties: Literal["later", "earlier", "random"] = "later"
    removal: Removal = "mask"
    selectors: dict[SelectorName, SelectorSettings] = {}
