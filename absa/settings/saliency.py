"""Settings of the `saliency` section."""

from typing import Annotated, Literal

from pydantic import Field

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


class LimeSettings(Section):
    estimator: Literal["package"] = "package"
    queries: Annotated[int, Field(ge=8)] = 256
    features: Literal["positions", "types"] = "positions"
    kernel_width: Positive = 25.0


class SaliencySettings(Section):
    removal: Removal = "mask"
    gradient: GradientSettings = GradientSettings()
    integrated_gradients: IntegratedGradientsSettings = IntegratedGradientsSettings()
    attention: AttentionSettings = AttentionSettings()
    lime: LimeSettings = LimeSettings()
