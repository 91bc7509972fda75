"""Gradient x input of the loss, at the output of the embedding block (Wagner and Foster)."""

from collections.abc import Sequence

import torch
from captum.attr import InputXGradient
from torch import Tensor
from torch.nn import functional

from absa.models.batching import Batch, batches, stack
from absa.models.classifier import Classifier
from absa.models.network import Network
from absa.saliency.task import Task, WordScores, transformer_of
from absa.settings.saliency import SaliencySettings


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    model = transformer_of(classifier, "gradient")
    slots = [model.encoder.slots(task.example) for task in tasks]
    rows = stack([each.unmasked() for each in slots])
    points = settings.gradient.points
    found = {}
    for indices, batch in batches(rows, model.device, model.token_budget):
        labels = torch.tensor([tasks[i].label for i in indices], device=model.device)
        for index, norms in zip(indices, _norms(model.network, batch, labels, points), strict=True):
            token_scores = norms[: rows.lengths[index]].numpy()
            shares = token_scores / (token_scores.sum() or 1.0)
            found[index] = slots[index].word_scores(shares, settings.gradient.pooling)
    return [WordScores(found[index], queries=1 + points) for index in range(len(tasks))]


def predicted_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, in a form that does not round to zero when the model is sure."""
    logits = logits.cpu().double()
    chosen = functional.one_hot(labels.cpu(), logits.shape[1]).bool()
    return functional.softplus(logits.masked_fill(chosen, -torch.inf).logsumexp(1) - logits[chosen])


def _norms(network: Network, batch: Batch, labels: Tensor, points: int) -> Tensor:
    """For each position, the L2 norm of embedding times gradient, taken element by element."""
    embedded = network.embed(batch).detach().requires_grad_()
    products = torch.zeros_like(embedded)
    for scale in [1.0] if points == 1 else torch.linspace(0, 1, points).tolist():

        def loss(inputs: Tensor, scale: float = scale) -> Tensor:
            # Evaluated at the scaled input, with the gradient passed back unscaled.
            scaled = inputs + (scale - 1) * inputs.detach()
            return predicted_loss(network(batch, scaled), labels)

        products += InputXGradient(loss).attribute(embedded).detach()
    norms: Tensor = products.cpu().double().norm(dim=-1)
    return norms
