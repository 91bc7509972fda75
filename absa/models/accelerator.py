"""The device, and what is done differently on a GPU."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import torch
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from absa.base.errors import AbsaError
from absa.base.terminal import say
from absa.models.classifier import ModelError

T = TypeVar("T")
Module = TypeVar("Module", bound=nn.Module)

# Large enough for matrix products to reach their speed, small enough to stay in the CPU's cache.
CPU_TOKENS = 2048
# A GPU is idle unless its batches are large. One that lacks the memory halves this.
CUDA_TOKENS = 32_768
_FEWEST_TOKENS = 16
# The driver, cuBLAS and cuDNN allocate past torch's allocator, and fail with a RuntimeError.
_NO_MEMORY = re.compile(r"out of memory|ALLOC(ATION)?_FAILED")
_ADVICE = "Use a smaller model, or set ABSA_DEVICE=cpu."

# Held while a network is loaded, trained or run. One for the process, because torch's flags and
# generators are the process's, and two Models may put their hooks on one module.
NETWORK_LOCK = threading.RLock()


def device() -> torch.device:
    chosen = os.environ.get("ABSA_DEVICE") or ("cuda" if torch.cuda.is_available() else "cpu")
    if chosen.startswith("cuda"):
        # What torch's documentation of the LSTM asks for, to make cuDNN's repeatable.
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:2")
    try:
        return torch.empty(0, device=chosen).device
    except (RuntimeError, AssertionError) as error:
        raise AbsaError(f"ABSA_DEVICE is '{chosen}', which is not available: {error}") from error


def on_device(network: Module) -> Module:
    with memory_guard("the model"), torch.inference_mode(False):
        return network.to(device()).eval()


def token_budget(on: torch.device) -> int:
    """Return the number of tokens in one batch."""
    return CUDA_TOKENS if on.type == "cuda" else CPU_TOKENS


def cpu_has(instructions: str) -> bool:
    """Tell whether the CPU has a set of instructions. An older torch can't say, which means no."""
    if not hasattr(torch.cpu, "get_capabilities"):
        return False
    return bool(torch.cpu.get_capabilities().get(instructions))


def has_bfloat16(on: torch.device) -> bool:
    """Tell whether a device has bfloat16. float16 is no substitute: it needs loss scaling."""
    if on.type == "cpu":
        return cpu_has("avx512_bf16") or cpu_has("amx_bf16")
    return on.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or (
        isinstance(error, RuntimeError) and _NO_MEMORY.search(str(error)) is not None
    )


@contextmanager
def memory_guard(what: str, advice: str = _ADVICE) -> Iterator[None]:
    """Turn a lack of GPU memory into an AbsaError, where a smaller batch would not help."""
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise AbsaError(f"the GPU has too little free memory for {what}. {advice}") from error


def within_memory(work: Callable[[int], T], budget: int) -> tuple[T, int]:
    """Do `work` with a budget of tokens, halved until it fits. Return its result and the budget."""
    while True:
        try:
            return work(budget), budget
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if budget <= _FEWEST_TOKENS:
                raise ModelError(
                    f"the GPU has too little free memory for even one text. {_ADVICE}"
                ) from error
        # Outside the handler, whose traceback holds the tensors of the failed try.
        torch.cuda.empty_cache()
        budget //= 2
        say(f"Out of GPU memory; going on with {budget} tokens per batch.")


def in_batches(work: Callable[[int], None]) -> None:
    """Run inference by a network that is `on_device`. `work` is given a budget of tokens."""
    with NETWORK_LOCK, torch.no_grad(), full_precision(device()):
        within_memory(work, token_budget(device()))


@contextmanager
def full_precision(on: torch.device) -> Iterator[None]:
    """Switch off TF32 and autocast, since a score is a small difference of probabilities."""
    cuda: Any = torch.backends.cuda
    cudnn: Any = torch.backends.cudnn
    onednn: Any = torch.backends.mkldnn
    with ExitStack() as stack:
        stack.enter_context(torch.autocast(on.type, enabled=False))
        stack.enter_context(torch.backends.flags(fp32_precision="ieee"))
        # From the general to the particular, so that a flag which only inherits is never set.
        for flags in (cudnn, cuda.matmul, cudnn.conv, cudnn.rnn, onednn.matmul, onednn.rnn):
            if flags.fp32_precision != "ieee":
                stack.callback(setattr, flags, "fp32_precision", flags.fp32_precision)
                flags.fp32_precision = "ieee"
        yield


@contextmanager
def repeatable_gradients(on: torch.device) -> Iterator[None]:
    """Make CUDA's backward passes add in the same order in every run."""
    with ExitStack() as stack:
        if on.type == "cuda":
            stack.callback(
                setattr, torch.backends.cudnn, "benchmark", torch.backends.cudnn.benchmark
            )
            torch.backends.cudnn.benchmark = False
            if torch.get_deterministic_debug_mode() == 0:
                # "error" would stop at any operation that has no deterministic kernel.
                stack.callback(torch.set_deterministic_debug_mode, "default")
                torch.set_deterministic_debug_mode("warn")
            # The fused attention kernels are deterministic only under "error".
            stack.enter_context(sdpa_kernel(SDPBackend.MATH))
        yield


@contextmanager
def own_generators(seed: int, on: torch.device) -> Iterator[None]:
    """Seed the CPU and one device, and leave the caller's generators as they were.

    `torch.manual_seed` would seed every GPU, and a bare `fork_rng` would start them all.
    """
    others = [] if on.type == "cpu" else [on]
    with torch.random.fork_rng(others, device_type=on.type):
        torch.default_generator.manual_seed(seed)
        for other in others:
            state = torch.Generator(other).manual_seed(seed).get_state()
            torch.get_device_module(other).set_rng_state(state, other)
        yield
