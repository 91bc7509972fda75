"""Summaries over runs."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any


def spread(runs: Sequence[float]) -> float | None:
    """The standard deviation as Wagner and Foster take it: nearly unbiased for normal data."""
    count = len(runs)
    if count < 2:
        return None
    mean = fmean(runs)
    return math.sqrt(sum((run - mean) ** 2 for run in runs) / (count - 1.5 + 1 / (8 * (count - 1))))


def over_runs(runs: Sequence[float]) -> dict[str, Any]:
    deviation = spread(runs)
    return {
        "mean": round(fmean(runs), 2),
        "std": None if deviation is None else round(deviation, 2),
        "runs": [round(float(run), 2) for run in runs],
    }
