"""Estimate the coefficients of a regression over all masks from the model's answers for a few.

The model is asked in rounds. After each, a surrogate fills in the rest of the population, and the
next round goes where a wrong guess would move the coefficients most.
"""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from absa.records import Floats, Mask
from absa.saliency.regression.budget import Budget, Estimate, Regression
from absa.saliency.regression.long_texts import LongSample
from absa.saliency.regression.population import Population, population
from absa.saliency.regression.surrogate import fit_relevance, fit_surrogate

_POPULATION_CELLS = 2**23
# With more, that many cells make too few masks, and a population costs the cube of the features.
_MOST_FEATURES = 512
# Keeps the log-odds of a sure answer finite.
_SOFTENING = 1e-5
# Even where the surrogate is sure, masks are asked at this share of the mean rate: it may be wrong.
_EXPLORATION = 0.15
# The surrogate's relevances are fitted to the masks that it is then checked on, which flatters it,
# and more so the fewer they are. These brought 95% intervals to their mark on dev sentences.
_OPTIMISM, _OPTIMISM_MASKS = 1.12, 26
# An estimate that decides where to stop does so when its errors happen to look small.
_STOPPING = 1.1


def estimate(
    ask: Callable[[Mask], Floats],
    regression: Regression,
    budget: Budget,
    random: np.random.Generator,
) -> Estimate:
    """Estimate the coefficients and their standard errors within the budget.

    `ask` returns the explained label's probability under each mask.
    """
    features = len(regression.mass) - 1
    if features > _MOST_FEATURES:
        return _in_rounds(LongSample(regression, ask, random), budget, 2**62)
    masks = population(regression, _population_size(features, budget))
    # The population is shared, so each example maps its features onto it in its own way.
    order = random.permutation(features)
    widening = 1 if budget.precision is None else _STOPPING
    sample = _Sample(masks, lambda rows: ask(rows[:, order]), random, widening)
    result = _in_rounds(sample, budget, len(masks))
    return Estimate(result.coefficients[order], result.standard_errors[order])


def _in_rounds(sample: "_Sample | LongSample", budget: Budget, masks: int) -> Estimate:
    *earlier, last = budget.rounds(masks)
    for total in earlier:
        sample.extend(total)
        if budget.may_stop(total) and budget.is_met(result := sample.result()):
            return result
    sample.extend(last)
    return sample.result()


def _population_size(features: int, budget: Budget) -> int:
    """Choose a size at which the population's own error is the lesser part of the whole.

    That error falls with the square root of the size.
    """
    wanted = 96 * budget.planned_queries
    if budget.precision is not None:
        # Its squared relative error is up to about 3 * features / size.
        wanted = min(wanted, math.ceil(12 * features / budget.precision**2))
    return max(
        min(max(wanted, 4096), 2**17, _POPULATION_CELLS // features), 2 * budget.most_queries
    )


def _log_odds(probability: Tensor) -> Tensor:
    return torch.logit(_SOFTENING + (1 - 2 * _SOFTENING) * probability)


def _probability(log_odds: Tensor) -> Tensor:
    return (torch.sigmoid(log_odds) - _SOFTENING) / (1 - 2 * _SOFTENING)


def chance_scale(priority: Tensor, count: int) -> float:
    """Return the factor that turns priorities into chances which, capped at 1, sum to `count`."""
    top = priority.topk(count).values
    # With the first k rows certain, the rest share count - k.
    rest = priority.sum() - top.cumsum(dim=0) + top
    scale = (count - torch.arange(count)) / rest
    certain = min(int((top * scale > 1).sum()), count - 1)
    return float(scale[certain])


class _Sample:
    """This holds the masks that were asked about so far, and predicts the others from them."""

    def __init__(
        self,
        masks: Population,
        ask: Callable[[Mask], Floats],
        random: np.random.Generator,
        widening: float,
    ) -> None:
        self._masks, self._ask, self._random, self._widening = masks, ask, random, widening
        self._asked = torch.empty(0, dtype=torch.int64)
        self._answers = torch.empty(0, dtype=torch.float64)
        # For each row, the chance that no round so far would have picked it.
        self._passed_over = torch.ones(len(masks), dtype=torch.float64)
        self._relevance = torch.full((masks.features,), 1 / masks.features, dtype=torch.float64)
        self._guesses = torch.zeros_like(self._passed_over)
        # The surrogate's error on each asked row, as if it had not been asked, and in log-odds.
        self._misses = self._answers
        self._typical_miss = 1.0

    def extend(self, total: int) -> None:
        rows = self._draw(total - len(self._asked))
        answers = torch.from_numpy(self._ask(self._masks.masks[rows].numpy()))
        steps = 6 if len(self._asked) else 12
        self._asked = torch.cat([self._asked, rows])
        self._answers = torch.cat([self._answers, answers])
        self._misses = torch.zeros_like(self._answers)
        if total < len(self._masks):
            self._refit(steps)

    def result(self) -> Estimate:
        values = _probability(self._guesses).index_copy(0, self._asked, self._answers)
        coefficients, variance = self._masks.fit(values)
        # Horvitz and Thompson: an asked row stands for 1 / chance rows, itself included.
        passed_over = self._passed_over[self._asked]
        errors = self._masks.influence(self._asked) * (self._misses / (1 - passed_over))[:, None]
        optimism = _OPTIMISM * (1 + _OPTIMISM_MASKS / len(self._asked)) * self._widening
        variance += passed_over @ (optimism * errors) ** 2
        return Estimate(coefficients.numpy(), variance.sqrt().numpy())

    def _draw(self, count: int) -> Tensor:
        """Draw new rows by Pareto sampling, in which similar chances give nearly the same rows."""
        guesses, miss = self._guesses, self._typical_miss
        doubt = _probability(guesses + miss) - _probability(guesses - miss) + 1e-12
        leverage = self._masks.leverage + 1e-12
        priority = leverage * (doubt / (doubt @ leverage / leverage.sum()) + _EXPLORATION)
        # The unmasked row is known already, and costs nothing.
        priority[0] = priority.sum()
        chances = (priority * chance_scale(priority.index_fill(0, self._asked, 0), count)).clamp(
            max=1
        )
        # For asked rows too: the error of a row like theirs shrinks with every later round.
        self._passed_over *= 1 - chances
        chances[self._asked] = 0
        draws = torch.from_numpy(self._random.random(len(chances)))
        rows = (torch.logit(chances) - torch.logit(draws)).topk(count).indices.sort().values
        return rows[self._random.permutation(count)]

    def _refit(self, steps: int) -> None:
        masks = self._masks.masks[self._asked].double()
        log_odds = _log_odds(self._answers)
        self._relevance = fit_relevance(masks, log_odds, self._relevance, steps)
        surrogate = fit_surrogate(masks, log_odds, self._relevance)
        # In place: small results kept between large temporaries would fragment the heap.
        for rows, chunk in self._masks.chunks():
            self._guesses[rows] = surrogate.predict(chunk)
        self._misses = self._answers - _probability(surrogate.left_out)
        self._typical_miss = float((log_odds - surrogate.left_out).square().mean().sqrt())
