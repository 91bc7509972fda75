"""A head that looks for the aspect in the text, for aspects that the text does not spell."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from absa.models.tokens.batching import Batch
from absa.models.tokens.table import ASPECT_SEGMENT


class Reading(NamedTuple):
    """This is what an attending head makes of a batch."""

    logits: Tensor
    # [row, position]: how well each token fits the aspect, and the attention that it then gets.
    fits: Tensor
    weights: Tensor


class AttendingHead(nn.Module):
    """Reads the text's states, each weighted by how well it fits the mean of the aspect's."""

    def __init__(self, answer: nn.Module, width: int, outputs: int) -> None:
        super().__init__()
        self.answer = answer
        # From the identity, so that at first a token fits if it is like the aspect.
        self.query = nn.Linear(width, width, bias=False)
        nn.init.eye_(self.query.weight)
        self.general_fit = nn.Linear(width, 1, bias=False)
        # Only training asks for each token's own label.
        self.token_answer = nn.Linear(width, outputs)

    def forward(self, states: Tensor, batch: Batch) -> Reading:
        marked = batch.segments == ASPECT_SEGMENT
        aspect, text = real_or_all(marked, batch), real_or_all(~marked, batch)
        query = self.query(mean_over(states, aspect)) * 2 * states.shape[2] ** -0.5
        fits = (states @ query[..., None] + self.general_fit(states))[..., 0].float()
        weights = fits.masked_fill(~text, -torch.inf).softmax(dim=1)
        return Reading(self.answer((weights[..., None] * states).sum(dim=1)), fits, weights)


def real_or_all(chosen: Tensor, batch: Batch) -> Tensor:
    """Return each row's chosen positions without its padding, or all of them if none is chosen."""
    chosen = chosen & batch.real
    return torch.where(chosen.any(dim=1, keepdim=True), chosen, batch.real)


def mean_over(by_position: Tensor, positions: Tensor) -> Tensor:
    return (by_position * positions[..., None]).sum(dim=1) / positions.sum(dim=1, keepdim=True)
