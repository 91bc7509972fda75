"""Gradient x input of the loss, at the output of the embedding block (Wagner and Foster)."""

from collections.abc import Sequence
from functools import partial

import torch
from captum.attr import InputXGradient
from torch import Tensor
from torch.nn import functional

from absa.models.classifier import Classifier
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import Batch
from absa.saliency.task import Task, WordScores
from absa.saliency.tokens import TokenScores, explain_tokens
from absa.settings.saliency import SaliencySettings


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    points, pooling = settings.gradient.points, settings.gradient.pooling
    return explain_tokens(classifier, tasks, partial(_norms, points=points), pooling, 1 + points)


def predicted_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, in a form that does not round to zero when the model is sure."""
    logits = logits.cpu().double()
    chosen = functional.one_hot(labels.cpu(), logits.shape[1]).bool()
    return functional.softplus(logits.masked_fill(chosen, -torch.inf).logsumexp(1) - logits[chosen])


def _norms(model: NeuralClassifier, batch: Batch, labels: Tensor, points: int) -> TokenScores:
    """For each position, its share of the L2 norms of embedding times gradient."""

    def loss(inputs: Tensor, scale: float) -> Tensor:
        # Evaluated at the scaled input, with the gradient passed back unscaled.
        return predicted_loss(model.network(batch, inputs + (scale - 1) * inputs.detach()), labels)

    embedded = model.network.embed(batch).detach().requires_grad_()
    products = torch.zeros_like(embedded)
    for scale in [1.0] if points == 1 else torch.linspace(0, 1, points).tolist():
        products += InputXGradient(partial(loss, scale=scale)).attribute(embedded).detach()
    norms = products.cpu().double().norm(dim=-1)
    return TokenScores(functional.normalize(norms, p=1, eps=1e-300), {})
