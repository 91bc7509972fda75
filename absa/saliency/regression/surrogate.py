"""A Gaussian process predicts the model's log-odds for masks that it was not asked about.

Two masks are alike when they differ only in features that matter little. The kernel is
1 / (1 + d), where d sums the `relevance` of the features on which they differ.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

_JITTER = 1e-4
# The memory of one process is the square of this.
_MOST_MASKS = 1024
# Relevance is fitted on this many masks at most, since each step costs their cube.
_RELEVANCE_MASKS = 320
# How far, as a standard deviation of logarithms, a feature's relevance may stray unpenalised.
_PRIOR_WIDTH = 1.0
_STEP_SIZE = 0.35


class Surrogate(NamedTuple):
    predict: Callable[[Tensor], Tensor]
    # What it would predict for each known mask, had it been fitted without that one.
    left_out: Tensor


def fit_surrogate(masks: Tensor, values: Tensor, relevance: Tensor) -> Surrogate:
    """Fit a Gaussian process. Too many masks are split by a feature, and fitted in two parts."""
    if len(masks) <= _MOST_MASKS:
        return _process(masks, values, relevance)
    share = masks.mean(dim=0)
    feature = int((relevance.sqrt() * torch.minimum(share, 1 - share)).argmax())
    kept = masks[:, feature] > 0
    with_it, without = (fit_surrogate(masks[s], values[s], relevance) for s in (kept, ~kept))

    def predict(others: Tensor) -> Tensor:
        side = others[:, feature] > 0
        return _merge(side, with_it.predict(others[side]), without.predict(others[~side]))

    return Surrogate(predict, _merge(kept, with_it.left_out, without.left_out))


def _merge(side: Tensor, where_true: Tensor, where_false: Tensor) -> Tensor:
    merged = where_true.new_empty(len(side))
    merged[side], merged[~side] = where_true, where_false
    return merged


def _process(masks: Tensor, values: Tensor, relevance: Tensor) -> Surrogate:
    known = _right_factor(masks, relevance)
    inverse = _inverse(_kernel(masks, known))
    weights = inverse @ (values - values.mean())
    level = values.mean() + weights.sum()
    return Surrogate(
        lambda others: _kernel(others, known) @ weights + level,
        values - weights / inverse.diagonal(),
    )


def fit_relevance(masks: Tensor, values: Tensor, start: Tensor, steps: int) -> Tensor:
    """Improve the features' relevances by a few steps of Adam on the marginal likelihood.

    The signal's scale is profiled out.
    """
    stride = math.ceil(len(masks) / _RELEVANCE_MASKS)
    masks, values = masks[::stride], values[::stride] - values[::stride].mean()
    if values.abs().max() < 1e-6:
        return start
    logs = start.log()
    average, square = torch.zeros_like(logs), torch.zeros_like(logs)
    for step in range(1, steps + 1):
        gradient = likelihood_gradient(masks, values, logs) + (logs - logs.mean()) / _PRIOR_WIDTH**2
        average, square = average.lerp(gradient, 0.4), square.lerp(gradient**2, 0.1)
        size = (square / (1 - 0.9**step)).sqrt() + 1e-2
        logs = logs - _STEP_SIZE * average / (1 - 0.6**step) / size
    return logs.exp()


def likelihood_gradient(masks: Tensor, values: Tensor, logs: Tensor) -> Tensor:
    """Differentiate (q log(y' K⁻¹ y) + log |K|) / 2, for q masks, by each log relevance."""
    relevance = logs.exp()
    kernel = _kernel(masks, _right_factor(masks, relevance))
    inverse = _inverse(kernel)
    weights = inverse @ values
    by_kernel = inverse - torch.outer(weights, weights * (len(values) / (values @ weights)))
    by_distance = by_kernel.mul_(kernel).mul_(kernel)
    return relevance * ((by_distance @ masks) * (masks - 1)).sum(dim=0)


def _right_factor(masks: Tensor, relevance: Tensor) -> tuple[Tensor, Tensor]:
    """Return the terms that depend on b in 1 + d(a, b) = (1 + r·b) + a·(r (1 - 2b)).

    That holds for vectors of 0 and 1, and makes the kernel one matrix product.
    """
    return 1 + masks @ relevance, (relevance * (1 - 2 * masks)).T


def _kernel(masks: Tensor, known: tuple[Tensor, Tensor]) -> Tensor:
    return torch.addmm(known[0], masks, known[1]).reciprocal_()


def _inverse(kernel: Tensor) -> Tensor:
    """Invert the covariance, with 1 added so that the process finds its own mean."""
    covariance = kernel + 1
    covariance.diagonal().add_(_JITTER)
    return torch.cholesky_inverse(torch.linalg.cholesky(covariance))
