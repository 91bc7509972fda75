"""The options of `absa explain` and `absa evaluate`."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from absa.settings.asw import Groups, Order
from absa.settings.models import Removal
from absa.settings.names import parse_method
from absa.settings.params import MethodName
from absa.settings.saliency import Budget
from absa.settings.section import Distinct


class AuditSettings(Budget):
    methods: Annotated[list[MethodName], Field(min_length=1), Distinct]
    seed: Annotated[int, Field(ge=0)]
    length: Annotated[float, Field(gt=0, le=100, multiple_of=0.1)] | None
    selector: str | None = None
    span_cost: Annotated[float, Field(ge=0)] = 0.0
    asw_groups: Groups
    asw_order: Order
    # None: mask if the model has a mask token, else delete.
    removal: Removal | None

    @model_validator(mode="after")
    def _one_extractor(self) -> Self:
        for name in self.methods:
            if parse_method(name).extractor:
                raise ValueError(f"'{name}' names a study's extractor. Here, write only +asw")
        return self

    @model_validator(mode="after")
    def _one_way_to_choose(self) -> Self:
        if self.length is not None and self.selector not in (None, "fixed"):
            raise ValueError("a length is for the selector fixed. Give a length or a selector")
        return self
