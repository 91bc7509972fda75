"""These methods read their scores off one pass through a network."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from absa.models.classifier import Classifier
from absa.records import Example
from absa.saliency.task import Method, Pass, Pooling, Task, WordScores
from absa.settings.section import Count, Section

if TYPE_CHECKING:
    from torch import Tensor

    from absa.models.neural import NeuralClassifier
    from absa.models.tokens.batching import Batch


class AttentionOptions(Section):
    pooling: Pooling = "sum"


def _attention(tasks: Sequence[Task], options: AttentionOptions) -> list[WordScores]:
    """Score each word by the attention of a transformer's last layer or an LSTM's pooling."""
    from absa.saliency.tokens import token_scores

    found = token_scores(
        tasks, lambda model, batch, _: model.network.attention(batch), options.pooling
    )
    return [WordScores(scores, queries=2) for scores in found]


ATTENTION = Method(
    _attention,
    lambda options, words: 3,
    AttentionOptions,
    scale="size",
    seeded=False,
    examples_at_once=128,
)


class GradientOptions(Section):
    pooling: Pooling = "max"
    # More than one averages the gradient over that many scalings of the input, from 0 to 1.
    points: Count = 1


def _gradient(tasks: Sequence[Task], options: GradientOptions) -> list[WordScores]:
    """Score by the loss's gradient times the embedding block's output (Wagner and Foster)."""
    from absa.saliency.tokens import token_scores

    found = token_scores(tasks, partial(_norms, points=options.points), options.pooling)
    return [WordScores(scores, queries=1 + options.points) for scores in found]


def _norms(model: "NeuralClassifier", batch: "Batch", labels: "Tensor", points: int) -> "Tensor":
    """Return each position's share of the L2 norms of embedding times gradient."""
    import torch
    from captum.attr import InputXGradient
    from torch.nn import functional

    def loss(inputs: "Tensor", scale: float) -> "Tensor":
        # Evaluated at the scaled input, with the gradient passed back unscaled.
        odds = model.log_odds(batch, inputs + (scale - 1) * inputs.detach())
        # Cross-entropy, in a form that does not round to zero when the model is sure.
        return functional.softplus(-odds[range(len(labels)), labels])

    embedded = model.network.embed(batch).detach().requires_grad_()
    products = torch.zeros_like(embedded)
    for scale in [1.0] if points == 1 else torch.linspace(0, 1, points).tolist():
        products += InputXGradient(partial(loss, scale=scale)).attribute(embedded).detach()
    return functional.normalize(products.cpu().double().norm(dim=-1), p=1, eps=1e-300)


GRADIENT = Method(
    _gradient,
    lambda options, words: 1 + 2 * options.points,
    GradientOptions,
    scale="size",
    seeded=False,
    examples_at_once=128,
)


def _gated_gradient(tasks: Sequence[Task], options: object) -> list[WordScores]:
    """Estimate each word's part in the label's log-odds from one gradient with respect to gates."""
    from absa.saliency.backward import gate_slopes, passes

    examples, labels = [task.example for task in tasks], [task.label for task in tasks]
    found = passes(gate_slopes, tasks[0].classifier, examples, labels)
    return [WordScores(each.scores, queries=2) for each in found]


GATED_GRADIENT = Method(
    _gated_gradient, lambda options, words: 3, scale="log-odds", seeded=False, examples_at_once=128
)


def _relevance_pass(
    classifier: Classifier, examples: Sequence[Example], labels: Sequence[int | None]
) -> list[Pass]:
    """Return each example's probabilities and relevances, which come from the same pass."""
    from absa.saliency.backward import passes, relevances

    return passes(relevances, classifier, examples, labels)


def _relevance(tasks: Sequence[Task], options: object) -> list[WordScores]:
    """Return each word's part in the label's log-odds, by conservative propagation."""
    return [WordScores(task.first_scores, queries=1) for task in tasks]


RELEVANCE = Method(
    _relevance,
    lambda options, words: 2,
    scale="log-odds",
    seeded=False,
    examples_at_once=128,
    first_pass=_relevance_pass,
)
