"""Run linear layers with their LoRA adapters, through oneDNN where that is quicker.

PyTorch sends float32 products to MKL, which leaves AVX-512 idle on AMD processors. oneDNN ships in
the same wheel, uses it, and computes the same float32 product. Without that advantage it gains
nothing, and with AVX2 alone it is slower.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from absa.models.accelerator import cpu_has

# Only AMD has SSE4a. A timing would choose too, but would make results differ from run to run.
_IS_QUICKER = cpu_has("sse4a") and cpu_has("avx512_f")
# oneDNN compiles a kernel for each shape, which a few rows do not repay.
_MIN_ROWS = 64
_ADAPTER = "default"


def linear(inputs: Tensor, weight: Tensor, bias: Tensor, *, gelu: bool = False) -> Tensor:
    """`inputs @ weight.T + bias` for a matrix of inputs, then GELU if asked."""
    in_float32 = inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    suited = inputs.is_cpu and in_float32 and len(inputs) >= _MIN_ROWS
    if not (_IS_QUICKER and suited and _available()):
        outputs = functional.linear(inputs, weight, bias)
    elif torch.is_grad_enabled():
        outputs = _Linear.apply(inputs, weight, bias)  # type: ignore[no-untyped-call]
    else:
        return _product(inputs, weight, bias, gelu=gelu)
    return functional.gelu(outputs) if gelu else outputs


@cache
def _available() -> bool:
    """The operator is private, so it is tried before it is trusted."""
    if not torch.backends.mkldnn.is_available():
        return False
    square = torch.tensor([[1.0, -2.0], [0.5, 3.0]], dtype=torch.float32, device="cpu")
    try:
        found = _product(square, square, square[0], gelu=True)
    except (AttributeError, RuntimeError, TypeError):
        return False
    return torch.allclose(found, torch.tensor([[6.0, 0.0], [0.0, 7.25]]).to(found), atol=1e-4)


def _product(left: Tensor, right: Tensor, bias: Tensor | None, *, gelu: bool = False) -> Tensor:
    activation, variant = ("gelu", "none") if gelu else ("none", "")
    product: Tensor = torch.ops.mkldnn._linear_pointwise(left, right, bias, activation, [], variant)
    return product


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(inputs, weight)
        return _product(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, weight = context.saved_tensors
        for_inputs, for_weight, for_bias = context.needs_input_grad
        return (
            _product(gradient, weight.t(), None) if for_inputs else None,
            _product(gradient.t(), inputs.t(), None) if for_weight else None,
            gradient.sum(dim=0) if for_bias else None,
        )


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
