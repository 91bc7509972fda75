"""Rows a second through the model, and the share of the machine's peak that this is."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
import torch

from absa.models.classifier import Query
from absa.models.fast.layers import known_layers
from absa.models.fast.linear import linear
from benchmarks.subjects import Subject, sentences

_ROWS = 208


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(subject: Subject) -> dict[str, Any]:
    """The contenders take turns, so that a busy spell of the machine touches all of them."""
    classifier = subject.classifier
    [example] = sentences(1, range(16, 17))
    masks = np.random.default_rng(0).random((_ROWS, len(example.words))) < 0.7
    texts = [" ".join(np.where(mask, example.words, "[MASK]")) for mask in masks]
    square, bias = torch.randn(2048, 2048), torch.zeros(2048)
    contenders: dict[str, Callable[[], object]] = {
        "absa": lambda: classifier.probabilities([Query(example, masks)], "mask"),
        "transformers": lambda: subject.on_strings(example, texts),
        "ours": lambda: linear(square, square, bias),
        "torch": lambda: square @ square,
    }
    with torch.no_grad():
        turns = [{name: _seconds(work) for name, work in contenders.items()} for _ in range(7)]
    peaks = {name: 2 * 2048**3 / min(turn[name] for turn in turns) for name in ("ours", "torch")}
    seconds = {name: median(turn[name] for turn in turns) for name in ("absa", "transformers")}
    # Only the weight products that the fast path really does. The last layer has next to none.
    tokens = classifier.example_tokenizer.tokenize(example).rows(masks, "mask").lengths.sum()
    layers = (known_layers(classifier.network.encoder) or [])[:-1]
    weights = sum(
        p.weight.numel() for layer in layers for p in layer if isinstance(p, torch.nn.Linear)
    )
    done = 2 * int(tokens) * weights / seconds["absa"]
    return {
        "tokens_a_row": round(tokens / _ROWS),
        "rows_a_second": {name: round(_ROWS / each) for name, each in seconds.items()},
        "peak_gflops": {name: round(peak / 1e9) for name, peak in peaks.items()},
        "inference_gflops": round(done / 1e9),
        "percent_of_peak": round(100 * done / max(peaks.values())),
    }
