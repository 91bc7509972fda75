"""Score words in log-odds from one forward and one backward pass, by gates or by relevance."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from absa.models.classifier import Classifier
from absa.models.networks.linearised import linearised
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import Batch, batches, stack
from absa.records import Example, Mask
from absa.saliency.task import Pass
from absa.saliency.tokens import SMALLER_BATCHES, gradients_enabled

# The slope halfway is the midpoint rule for the change from closed gates to open ones. With open
# gates a sure model is saturated, and its slope says little.
_HALF_OPEN = 0.5


class BackwardInputs(NamedTuple):
    """This is a batch that is ready for a backward pass."""

    batch: Batch
    embedded: Tensor
    # [row, position]: True at the tokens of the words that are scored.
    scored: Tensor
    # The label of each row to score for. None stands for the likeliest in this pass.
    labels: list[int | None]


# It returns the [row, label] log-odds of its own pass, and [row, position] scores.
Scorer = Callable[[NeuralClassifier, BackwardInputs], tuple[Tensor, Tensor]]


def gate_slopes(model: NeuralClassifier, inputs: BackwardInputs) -> tuple[Tensor, Tensor]:
    """Differentiate the log-odds by a gate on each token, with the words' gates half open.

    A gate multiplies the token's weight in every attention. A masked word keeps its share of the
    attention, but a deleted one frees it, so for a model with no mask token the weights are
    renormalised. Where a network has no attention, the gate multiplies the token's embedding.
    """
    gates = torch.where(inputs.scored, _HALF_OPEN, 1.0).to(inputs.embedded).requires_grad_()
    batch = inputs.batch._replace(gates=gates, renormalised=not model.example_tokenizer.can_mask)
    odds = model.log_odds(batch, inputs.embedded)
    slopes = _gradient(odds, inputs.labels, gates)
    if slopes is None:
        odds = model.log_odds(inputs.batch, inputs.embedded * gates[..., None])
        slopes = _gradient(odds, inputs.labels, gates)
    assert slopes is not None
    return odds, slopes


def relevances(model: NeuralClassifier, inputs: BackwardInputs) -> tuple[Tensor, Tensor]:
    """Multiply each embedding by its gradient through the linearised network."""
    embedded = inputs.embedded.requires_grad_()
    with linearised(model.network):
        odds = model.log_odds(inputs.batch, embedded)
    gradient = _gradient(odds, inputs.labels, embedded)
    assert gradient is not None
    return odds, (gradient * embedded.detach()).sum(dim=-1)


SCORERS: dict[str, Scorer] = {"gated-gradient": gate_slopes, "relevance": relevances}


def passes(
    scorer: Scorer,
    classifier: Classifier,
    examples: Sequence[Example],
    labels: Sequence[int | None],
    masks: Sequence[Mask] = (),
) -> list[Pass]:
    """Score the seen words of each example, under a mask over those words if one is given.

    Each token of a hidden word becomes a mask token, or zero, so that no position moves.
    """
    with gradients_enabled(classifier) as model:
        tables = [model.example_tokenizer.tokenize(example) for example in examples]
        rows = stack([each.unmasked() for each in tables])
        scored, hidden = np.zeros((2, *rows.ids.shape), dtype=bool)
        for row, each in enumerate(tables):
            positions, words = each.links.T
            scored[row, positions] = True
            if masks:
                hidden[row, positions[~masks[row][words]]] = True
        found: dict[int, Pass] = {}

        def fill(budget: int) -> None:
            for indices, batch in batches(rows, model.device, budget // SMALLER_BATCHES):
                at = (indices, slice(batch.ids.shape[1]))
                inputs = BackwardInputs(
                    batch,
                    _embedded(model, batch, torch.from_numpy(hidden[at]).to(model.device)),
                    torch.from_numpy(scored[at]).to(model.device),
                    [labels[index] for index in indices],
                )
                odds, scores = scorer(model, inputs)
                probabilities = odds.detach().sigmoid().numpy()
                for row, index in enumerate(indices.tolist()):
                    by_word = tables[index].word_scores(scores[row].cpu().double().numpy(), "sum")
                    found[index] = Pass(probabilities[row], by_word)

        model.within_memory(fill)
    return [found[index] for index in range(len(examples))]


def _embedded(model: NeuralClassifier, batch: Batch, hidden: Tensor) -> Tensor:
    if model.example_tokenizer.can_mask:
        masked = batch.ids.masked_fill(hidden, model.tokenizer.mask_token_id)
        return model.network.embed(batch._replace(ids=masked)).detach()
    return model.network.embed(batch).detach() * ~hidden[..., None]


def _gradient(odds: Tensor, labels: Sequence[int | None], by: Tensor) -> Tensor | None:
    """Differentiate each row's log-odds for its label. Return None if `by` played no part."""
    if not odds.requires_grad:
        return None
    pairs = zip(odds, labels, strict=True)
    chosen = [int(row.argmax()) if label is None else label for row, label in pairs]
    [gradient] = torch.autograd.grad(odds[range(len(chosen)), chosen].sum(), by, allow_unused=True)
    return gradient
