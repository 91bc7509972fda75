"""The device, and what is done differently on a GPU."""

import os
from collections.abc import Callable
from typing import TypeVar

import torch

from absa.base.errors import AbsaError
from absa.base.progress import say

Result = TypeVar("Result")

# Large enough for matrix products to reach their speed, small enough to stay in the CPU's cache.
CPU_TOKENS = 2048
# A GPU is idle unless its batches are large. One that lacks the memory halves this.
CUDA_TOKENS = 32_768
_FEWEST_TOKENS = 16


def device() -> torch.device:
    chosen = os.environ.get("ABSA_DEVICE") or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=chosen).device
    except (RuntimeError, AssertionError) as error:
        raise AbsaError(f"ABSA_DEVICE is '{chosen}', which is not available: {error}") from error


def token_budget(on: torch.device) -> int:
    """The tokens in one batch."""
    return CUDA_TOKENS if on.type == "cuda" else CPU_TOKENS


def has_bfloat16(on: torch.device) -> bool:
    """float16 is not used in its place: its narrow range would need loss scaling."""
    return on.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def within_memory(work: Callable[[int], Result], budget: int) -> tuple[Result, int]:
    """Do work in batches of a budget of tokens, halved until they fit. Returns that budget too."""
    while True:
        try:
            return work(budget), budget
        except torch.OutOfMemoryError as error:
            if budget <= _FEWEST_TOKENS:
                raise AbsaError(
                    "the GPU has too little free memory for even one text. "
                    "Use a smaller encoder, or set ABSA_DEVICE=cpu."
                ) from error
        # Outside the handler, whose traceback holds the tensors of the failed try.
        torch.cuda.empty_cache()
        budget //= 2
        say(f"Out of GPU memory; going on with {budget} tokens a batch.")
