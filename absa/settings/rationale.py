"""Settings of the `rationale` section: how scores become a ranking, and how much of it is kept."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from absa.settings.models import Removal
from absa.settings.section import Presets, Section, WithPreset

Rounding = Literal["nearest", "up"]
Sign = Literal["absolute", "signed"]
# A percentage of a text's words.
Length = Annotated[float, Field(ge=0, le=100, multiple_of=0.1)]


class Ranking(Section):
    rounding: Rounding = "up"
    sign: Sign = "signed"
    ties: Literal["later", "earlier", "random"] = "earlier"


class RationaleSettings(Ranking, WithPreset):
    length: Length = 25
    removal: Removal = "mask"

    presets: ClassVar[Presets] = {
        "wagner-foster": {"length": 50, "rounding": "nearest", "sign": "absolute", "ties": "later"},
        "li": {"length": 20.1, "removal": "delete"},
    }

    @property
    def ranking(self) -> Ranking:
        return Ranking(rounding=self.rounding, sign=self.sign, ties=self.ties)
