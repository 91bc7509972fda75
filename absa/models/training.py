"""The training loop of classifiers and taggers."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from absa.base import progress
from absa.base.errors import AbsaError
from absa.base.seeding import derive_seed, generator
from absa.models.batching import TOKEN_BUDGET, batches, stack
from absa.models.network import Network
from absa.models.slots import Rows
from absa.records import Ints
from absa.settings.models import Recipe

IGNORED = -100


@dataclass(frozen=True)
class History:
    # Empty without a dev set.
    dev_scores: tuple[float, ...]
    # Counted from 1.
    kept_epoch: int


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed a new head and dropout, and leave the caller's generators as they were."""
    with torch.random.fork_rng():
        torch.manual_seed(derive_seed("training", seed))
        yield


def fit(
    network: Network,
    items: Sequence[Rows],
    targets: Ints,
    recipe: Recipe,
    seed: int,
    dev_score: Callable[[], float] | None = None,
) -> History:
    """Train in place. `targets` has a label an item, or a row of tags padded with IGNORED."""
    network.requires_grad_(True)
    network.encoder.get_input_embeddings().requires_grad_(not recipe.freeze_word_embeddings)
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    steps = recipe.epochs * math.ceil(len(items) / recipe.batch_size)
    optimizer = _optimizer(network, recipe)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda s: rate_at(s, steps, recipe))
    scores: list[float] = []
    best: list[torch.Tensor] = []
    for epoch in range(1, recipe.epochs + 1):
        network.train()
        order = generator("order", seed, epoch).permutation(len(items))
        for start in range(0, len(items), recipe.batch_size):
            chosen = order[start : start + recipe.batch_size]
            _accumulate(network, stack([items[i] for i in chosen]), targets[chosen])
            if recipe.clip is not None:
                torch.nn.utils.clip_grad_norm_(trained, recipe.clip)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            progress.report(schedule.last_epoch / steps)
        network.eval()
        if dev_score is not None:
            scores.append(dev_score())
            waited = epoch - 1 - int(np.argmax(scores))
            if waited == 0 and recipe.keep == "best":
                best = [weight.detach().clone() for weight in trained]
            if waited == recipe.patience:
                break
    network.requires_grad_(False)
    for weight, kept in zip(trained, best, strict=bool(best)):
        weight.copy_(kept)
    return History(tuple(scores), int(np.argmax(scores)) + 1 if best else epoch)


def rate_at(step: int, steps: int, recipe: Recipe) -> float:
    """The share of the full learning rate at a step, counted from 0."""
    warmup = round(recipe.warmup * steps)
    if step < warmup:
        return (step + 1) / warmup
    return (steps - step) / max(steps - warmup, 1) if recipe.schedule == "linear" else 1.0


def _optimizer(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    head_rate = recipe.head_learning_rate or recipe.learning_rate
    groups = [
        {"params": [weight for weight in part.parameters() if weight.requires_grad], "lr": rate}
        for part, rate in ((network.encoder, recipe.learning_rate), (network.head, head_rate))
    ]
    # With no weight decay this is plain Adam.
    return torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)


def _accumulate(network: Network, rows: Rows, targets: Ints) -> None:
    """Add the gradient of a batch's mean loss, in as many parts as its tokens need."""
    device = next(network.parameters()).device
    counted = max(int((targets != IGNORED).sum()), 1)
    for indices, batch in batches(rows, device, 2 * TOKEN_BUDGET):
        logits = network(batch)
        wanted = torch.from_numpy(targets[indices]).to(device)
        if network.pooling == "none":
            logits, wanted = logits.flatten(0, 1), wanted[:, : logits.shape[1]].flatten()
        loss = functional.cross_entropy(logits, wanted, ignore_index=IGNORED, reduction="sum")
        if not loss.isfinite():
            raise AbsaError("training diverged: the loss is not finite. Lower learning_rate.")
        (loss / counted).backward()
