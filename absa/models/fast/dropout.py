"""Dropout from 16 random bits a value.

PyTorch's own draws a double for each value on one core, which took a fifth of a training step.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

_LEVELS = 2**16


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """As `functional.dropout`, with the rate rounded to 1/65,536. Follows `torch.manual_seed`."""
    dropped = round(rate * _LEVELS)
    if not (training and values.is_cpu and 0 < dropped < _LEVELS):
        return functional.dropout(values, rate, training)
    bits = np.random.SFC64(int(torch.randint(2**62, ()))).random_raw(values.numel() // 4 + 1)
    kept = bits.view(np.uint16)[: values.numel()] >= dropped
    scale = np.multiply(kept, np.float32(_LEVELS / (_LEVELS - dropped)))
    return values * torch.from_numpy(scale).view(values.shape)
