"""Teaching an attending head where to look, from joined sentences alone.

In a joined text it is known which words are the example's own, and which label each part has. From
the answer alone, a small encoder does not learn that in a few epochs.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from absa.models.networks.attending import AttendingHead
from absa.models.networks.transformer import Transformer
from absa.models.tokens.batching import batches, stack
from absa.models.tokens.table import Rows
from absa.models.training.loop import IGNORED, Loss, add_gradient
from absa.records import Floats, Ints

_TOKEN_LOSS = 0.5


class GuidedItem(NamedTuple):
    rows: Rows
    # For each position: the label of its sentence, or IGNORED outside the text.
    labels: Ints
    # For each position: whether it is in the example's own sentence.
    own: Ints


def guided_loss(
    network: Transformer,
    item_of: Callable[[int], GuidedItem],
    targets: Ints,
    label_weights: Floats | None,
) -> Loss:
    """Add two losses to the answer's: each token's label, and a better fit for the own sentence."""
    head, on = network.head, next(network.parameters()).device
    assert isinstance(head, AttendingHead)
    weight = None if label_weights is None else torch.from_numpy(label_weights).float().to(on)

    def summed(logits: Tensor, wanted: Tensor) -> Tensor:
        return functional.cross_entropy(
            logits.float(), wanted, weight, ignore_index=IGNORED, reduction="sum"
        )

    def loss(chosen: Ints, budget: int, *, mixed: bool) -> None:
        network.zero_grad()
        items = [item_of(each) for each in chosen]
        labels = _padded([item.labels for item in items], IGNORED).to(on)
        own = _padded([item.own for item in items], 0).bool().to(on)
        other = (labels != IGNORED) & ~own
        joined = own.any(dim=1) & other.any(dim=1)
        tokens, pairs = (labels != IGNORED).sum().clamp(min=1), joined.sum().clamp(min=1)
        for indices, batch in batches(stack([item.rows for item in items]), on, budget):
            at = (indices, slice(batch.ids.shape[1]))
            with torch.autocast(on.type, torch.bfloat16, enabled=mixed):
                states = network.states(batch)
                reading, by_token = head(states, batch), head.token_answer(states)
            wanted = torch.from_numpy(targets[chosen][indices]).to(on)
            lead = _mean(reading.fits, own[at]) - _mean(reading.fits, other[at])
            add_gradient(
                summed(reading.logits, wanted) / len(chosen)
                + _TOKEN_LOSS * summed(by_token.flatten(0, 1), labels[at].flatten()) / tokens
                + functional.softplus(-lead)[joined[indices]].sum() / pairs
            )

    return loss


def _padded(rows: Sequence[Ints], filler: int) -> Tensor:
    tensors = [torch.from_numpy(np.asarray(row, dtype=np.int64)) for row in rows]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=filler)


def _mean(values: Tensor, chosen: Tensor) -> Tensor:
    return (values * chosen).sum(dim=1) / chosen.sum(dim=1).clamp(min=1)
