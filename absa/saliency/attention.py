"""Attention: where a transformer's last layer, or an LSTM's pooling, looks."""

from collections.abc import Sequence

import torch
from torch import Tensor

from absa.models.classifier import Classifier
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import Batch
from absa.saliency.task import Task, WordScores
from absa.saliency.tokens import TokenScores, explain_tokens
from absa.settings.saliency import SaliencySettings


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    return explain_tokens(classifier, tasks, _weights, settings.attention.pooling, queries=2)


def _weights(model: NeuralClassifier, batch: Batch, labels: Tensor) -> TokenScores:
    with torch.no_grad():
        return TokenScores(model.network.attention(batch), {})
