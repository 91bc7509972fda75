"""Tell which scores are too small, or too unsure, to be taken for an effect."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from absa.records import Floats, Mask

# A change in probability below this is no effect.
NEGLIGIBLE = 1e-3
# From this relative error on, noise is half of the scores' sum of squares.
MOSTLY_NOISE = 0.7
_FALSE_DISCOVERY_RATE = 0.05


def clear_words(scores: Floats, diagnostics: Mapping[str, Any]) -> Mask:
    """Tell which words have a score that is neither negligible nor within its own error.

    The scores are changes in probability, or in log-odds, which are at least four times as large.
    """
    sizes = abs(scores)
    clear = sizes >= max(NEGLIGIBLE, abs(diagnostics.get("completeness_error", 0)))
    if "standard_errors" in diagnostics:
        ratios = sizes / np.maximum(diagnostics["standard_errors"], 1e-12)
        clear &= discoveries([math.erfc(r / math.sqrt(2)) for r in ratios], _FALSE_DISCOVERY_RATE)
    return clear


def is_mostly_noise(scores: Floats, diagnostics: Mapping[str, Any]) -> bool:
    missed = abs(diagnostics.get("completeness_error", 0)) / max(abs(scores).sum(), NEGLIGIBLE)
    return bool(diagnostics.get("relative_error", missed) >= MOSTLY_NOISE)


def discoveries(p_values: Sequence[float], rate: float) -> Mask:
    """Tell which tests pass Benjamini and Hochberg's rule, since some of many pass by chance."""
    # Imported here because it is slow to import.
    from scipy.stats import false_discovery_control

    return np.asarray(false_discovery_control(p_values) <= rate)
