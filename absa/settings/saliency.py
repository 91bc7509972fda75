"""Settings of the `saliency` section."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from absa.settings.models import Removal
from absa.settings.section import Count, Positive, Section

Pooling = Literal["max", "sum"]


class GradientSettings(Section):
    pooling: Pooling = "max"
    # More than one averages the gradient over that many scalings of the input, from 0 to 1.
    points: Count = 1


class IntegratedGradientsSettings(Section):
    pooling: Pooling = "sum"
    points: Annotated[int, Field(ge=2)] = 25
    rule: Literal["gauss-legendre", "trapezoid"] = "gauss-legendre"


class AttentionSettings(Section):
    pooling: Pooling = "sum"


class Budget(Section):
    """A number of model queries a text, or a precision with that number as its limit."""

    queries: Annotated[int, Field(ge=8, le=1_000_000)] | None = None
    # The norm of the standard errors over the norm of the scores.
    precision: Annotated[float, Field(ge=0.001, lt=1)] | None = None

    @property
    def most_queries(self) -> int:
        return self.queries or (512 if self.precision is None else 4096)


class LimeSettings(Budget):
    estimator: Literal["surrogate", "package"] = "surrogate"
    features: Literal["positions", "types"] = "positions"
    kernel_width: Positive = 25.0

    @model_validator(mode="after")
    def _package_takes_a_number(self) -> Self:
        if self.estimator == "package" and (self.precision or not self.queries):
            raise ValueError(
                "estimator: package takes its number of samples as queries, and no precision"
            )
        return self


class SaliencySettings(Section):
    removal: Removal = "mask"
    gradient: GradientSettings = GradientSettings()
    integrated_gradients: IntegratedGradientsSettings = IntegratedGradientsSettings()
    attention: AttentionSettings = AttentionSettings()
    lime: LimeSettings = LimeSettings()
    kernel_shap: Budget = Budget()
