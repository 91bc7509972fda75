"""The training loop of classifiers and extractors."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from torch.nn import functional

from absa.base import progress
from absa.base.errors import AbsaError
from absa.base.seeding import derive_seed, generator
from absa.models.accelerator import (
    NETWORK_LOCK,
    device,
    has_bfloat16,
    memory_guard,
    own_generators,
    repeatable_gradients,
    token_budget,
    within_memory,
)
from absa.models.networks.network import Network
from absa.models.tokens.batching import batches, stack
from absa.models.tokens.table import Rows
from absa.models.training.checkpoint import TrainingState
from absa.records import Floats, Ints
from absa.settings.models import Recipe

IGNORED = -100


@dataclass(frozen=True)
class History:
    # Empty without a dev set.
    dev_scores: tuple[float, ...]
    # Counted from 1.
    kept_epoch: int


class Loss(Protocol):
    def __call__(self, chosen: Ints, budget: int, *, mixed: bool) -> None:
        """Set the network's gradient for the chosen items, in parts of at most `budget` tokens."""


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed a new head and dropout, while a network is made and trained.

    It allows gradients too, since an extractor may be trained under the caller's `no_grad`.
    """
    with (
        NETWORK_LOCK,
        own_generators(derive_seed("training", seed), device()),
        repeatable_gradients(device()),
        torch.inference_mode(False),
        torch.enable_grad(),
    ):
        yield


def fit(
    network: Network,
    rows_of: Callable[[int], Rows],
    targets: Ints,
    recipe: Recipe,
    seed: int,
    dev_score: Callable[[], float] | None = None,
    checkpoints: Path | None = None,
    label_weights: Floats | None = None,
) -> History:
    """Train on `targets`: a label for each item, or a row of tags padded with IGNORED."""

    def loss(chosen: Ints, budget: int, *, mixed: bool) -> None:
        rows = stack([rows_of(i) for i in chosen])
        set_gradient(network, rows, targets[chosen], budget, label_weights, mixed=mixed)

    return train_network(network, len(targets), loss, recipe, seed, dev_score, checkpoints)


@memory_guard("training this model")
def train_network(
    network: Network,
    count: int,
    loss: Loss,
    recipe: Recipe,
    seed: int,
    dev_score: Callable[[], float] | None,
    checkpoints: Path | None,
) -> History:
    """Train a network in place on `count` items, under any loss."""
    network.requires_grad_(True)
    network.word_embeddings().requires_grad_(not recipe.freeze_word_embeddings)
    if recipe.adapter:
        for name, weight in network.encoder.named_parameters():
            weight.requires_grad_(".lora_" in name)
    stepper = _Stepper(network, recipe, math.ceil(count / recipe.batch_size))
    state = TrainingState(stepper.weights, stepper.optimizer)
    if checkpoints is not None:
        state.restore(checkpoints)
    while not _finished(state, recipe):
        network.train()
        order = generator("order", seed, state.epochs_done + 1).permutation(count)
        for step, start in enumerate(range(0, count, recipe.batch_size)):
            chosen = order[start : start + recipe.batch_size]
            stepper.step(partial(loss, chosen), state.epochs_done, step)
        network.eval()
        state.epochs_done += 1
        if dev_score is not None:
            state.dev_scores.append(dev_score())
            if recipe.keep == "best" and _best_epoch(state) == state.epochs_done:
                state.best = [weight.detach().to("cpu", copy=True) for weight in state.weights]
        if checkpoints is not None and not _finished(state, recipe):
            state.save(checkpoints)
    network.requires_grad_(False)
    if not state.best:
        return History(tuple(state.dev_scores), state.epochs_done)
    for weight, kept in zip(state.weights, state.best, strict=True):
        weight.copy_(kept)
    return History(tuple(state.dev_scores), _best_epoch(state))


def rate_at(step: int, steps: int, recipe: Recipe) -> float:
    """Return the share of the full learning rate at a step, counted from 0."""
    warmup = round(recipe.warmup * steps)
    if step < warmup:
        return (step + 1) / warmup
    return (steps - step) / max(steps - warmup, 1) if recipe.schedule == "linear" else 1.0


def _best_epoch(state: TrainingState) -> int:
    return int(np.argmax(state.dev_scores)) + 1


def _finished(state: TrainingState, recipe: Recipe) -> bool:
    waited = state.epochs_done - _best_epoch(state) if state.dev_scores else 0
    return state.epochs_done == recipe.epochs or waited == recipe.patience


class _Stepper:
    """Takes the optimiser's steps. The rate follows from a step's number alone."""

    def __init__(self, network: Network, recipe: Recipe, steps_an_epoch: int) -> None:
        self._network, self._recipe, self._steps_an_epoch = network, recipe, steps_an_epoch
        self._rates = (recipe.learning_rate, recipe.head_learning_rate or recipe.learning_rate)
        parts = [
            [weight for weight in part.parameters() if weight.requires_grad]
            for part in (network.encoder, network.head)
        ]
        self.weights: list[torch.Tensor] = [weight for part in parts for weight in part]
        groups = [{"params": parts[0]}, {"params": parts[1]}]
        # With no weight decay this is plain Adam.
        self.optimizer = torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)
        if recipe.head_weight_decay is not None:
            self.optimizer.param_groups[1]["weight_decay"] = recipe.head_weight_decay
        on = self.weights[0].device
        wanted = on.type != "cpu" if recipe.mixed_precision is None else recipe.mixed_precision
        self._mixed = wanted and has_bfloat16(on)
        self._budget = 2 * token_budget(on)

    def step(self, loss: Callable[..., None], epochs_done: int, step_in_epoch: int) -> None:
        step = epochs_done * self._steps_an_epoch + step_in_epoch
        steps = self._recipe.epochs * self._steps_an_epoch
        _, self._budget = within_memory(partial(loss, mixed=self._mixed), self._budget)
        if self._recipe.clip is not None:
            torch.nn.utils.clip_grad_norm_(self.weights, self._recipe.clip)
        for group, rate in zip(self.optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * rate_at(step, steps, self._recipe)
        self.optimizer.step()
        self.optimizer.zero_grad()
        progress.report((step + 1) / steps)


def set_gradient(
    network: Network,
    rows: Rows,
    targets: Ints,
    budget: int,
    label_weights: Floats | None = None,
    *,
    mixed: bool,
) -> None:
    """Set the gradient of a batch's mean loss, taken in as many parts as its tokens need."""
    network.zero_grad()
    on = next(network.parameters()).device
    counted = max(int((targets != IGNORED).sum()), 1)
    weight = None if label_weights is None else torch.from_numpy(label_weights).float().to(on)
    for indices, batch in batches(rows, on, budget):
        with torch.autocast(on.type, torch.bfloat16, enabled=mixed):
            logits = network(batch).float()
        wanted = torch.from_numpy(targets[indices]).to(on)
        if network.pooling == "none":
            logits, wanted = logits.flatten(0, 1), wanted[:, : logits.shape[1]].flatten()
        loss = functional.cross_entropy(
            logits, wanted, weight, ignore_index=IGNORED, reduction="sum"
        )
        add_gradient(loss / counted)


def add_gradient(loss: torch.Tensor) -> None:
    if not loss.isfinite():
        raise AbsaError(
            "training diverged: the loss is not finite. The learning rate may be too high for "
            "this model, or the weights that it starts from may be damaged."
        )
    loss.backward()
