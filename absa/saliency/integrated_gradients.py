"""Integrated gradients of the predicted probability, from a zero embedding (Sundararajan 2017)."""

from collections.abc import Sequence
from functools import partial

import torch
from captum.attr import IntegratedGradients
from captum.attr._utils.approximation_methods import approximation_parameters
from torch import Tensor

from absa.models.classifier import Classifier
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import Batch
from absa.saliency.task import Task, WordScores
from absa.saliency.tokens import TokenScores, explain_tokens
from absa.settings.saliency import IntegratedGradientsSettings, SaliencySettings

_RULES = {"gauss-legendre": "gausslegendre", "trapezoid": "riemann_trapezoid"}


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    own = settings.integrated_gradients
    # Beside the points: the prediction, and the two ends of the path for the completeness error.
    return explain_tokens(classifier, tasks, partial(_integrate, own), own.pooling, own.points + 3)


def _integrate(
    settings: IntegratedGradientsSettings,
    model: NeuralClassifier,
    batch: Batch,
    labels: Tensor,
) -> TokenScores:
    def probabilities(embedded: Tensor, *repeated: Tensor) -> Tensor:
        logits: Tensor = model.network(Batch(*repeated), embedded)
        return logits.softmax(dim=-1)

    embedded = model.network.embed(batch).detach()
    rule = _RULES[settings.rule]
    attributions = IntegratedGradients(probabilities).attribute(
        embedded,
        baselines=0.0,
        target=labels,
        additional_forward_args=tuple(batch),
        n_steps=settings.points,
        method=rule,
        # As many points at a time as the token budget holds, so that memory does not grow.
        internal_batch_size=max(model.token_budget // batch.ids.shape[1], len(labels)),
    )
    # Captum's trapezoid weights sum to less than one.
    step_sizes, _ = approximation_parameters(rule)
    scores = attributions.sum(dim=-1) / sum(step_sizes(settings.points))
    with torch.no_grad():
        change = probabilities(embedded, *batch) - probabilities(torch.zeros_like(embedded), *batch)
    error = scores.sum(dim=1) - change.gather(1, labels[:, None]).squeeze(1)
    return TokenScores(scores, {"completeness_error": error})
