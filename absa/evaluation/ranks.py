"""Measures that compare two rankings: rank-biased overlap, and the benchmark's MAP."""

from collections.abc import Hashable, Sequence

import numpy as np

from absa.settings.params import RboSettings


def rank_biased_overlap(
    first: Sequence[Hashable], second: Sequence[Hashable], settings: RboSettings
) -> float:
    """Webber et al. 2010, for two lists of one length, with no repeats."""
    depths = range(1, len(first) + 1)
    agreement = np.array([len(set(first[:d]) & set(second[:d])) / d for d in depths])
    if settings.form == "average":
        return float(agreement.mean())
    p = settings.p
    seen = (1 - p) * p ** np.arange(len(first)) @ agreement
    return float(seen + agreement[-1] * p ** len(first) * (settings.form == "extrapolated"))


def rise(values: Sequence[float], settings: RboSettings) -> float:
    """Li et al.'s RBO-Suf and RBO-Com: highest when each added word raises the value."""
    order = np.argsort(values, kind="stable").tolist()
    return rank_biased_overlap(order, range(len(order)), settings)


def consistency(original: Sequence[str], perturbed: Sequence[str]) -> float:
    """One pair's part in MAP (Wang et al. 2022), from two rationales' words, the best first."""
    depths = range(1, len(perturbed) + 1)
    shares = [sum(word in original[:d] for word in perturbed[:d]) / d for d in depths]
    return sum(shares) / len(shares) if shares else 0.0
