"""Linear layers on the fast path, each with the LoRA adapter that it has while one is trained."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from absa.models.fast.linear import linear

_ADAPTER = "default"


def project(rows: Tensor, *layers: Any, gelu: bool = False) -> Tensor:
    """The layers' outputs side by side. Kept apart from an adapter, a weight needs no gradient."""
    weight, bias = _joined([each.weight for each in layers]), _joined([e.bias for e in layers])
    if not hasattr(layers[0], "lora_A"):
        return linear(rows, weight, bias, gelu=gelu)
    downs, ups = zip(*map(_factors, layers), strict=True)
    narrow = rows @ _joined(downs).T
    outputs = torch.addmm(linear(rows, weight, bias), narrow, torch.block_diag(*ups).T)
    return functional.gelu(outputs) if gelu else outputs


def whole_weight(layer: Any) -> Tensor:
    weight: Tensor = layer.weight
    if not hasattr(layer, "lora_A"):
        return weight
    down, up = _factors(layer)
    return weight + up @ down


def _factors(layer: Any) -> tuple[Tensor, Tensor]:
    return layer.lora_A[_ADAPTER].weight, layer.lora_B[_ADAPTER].weight * layer.scaling[_ADAPTER]


def _joined(parts: Sequence[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(list(parts))
