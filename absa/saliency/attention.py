"""Attention: the last layer's weights from where the head reads, averaged over heads."""

from collections.abc import Sequence

import torch
from torch import Tensor

from absa.base.errors import AbsaError
from absa.models.batching import Batch
from absa.models.classifier import Classifier
from absa.models.transformer import TransformerClassifier
from absa.saliency.task import Task, WordScores
from absa.saliency.tokens import TokenScores, explain_tokens
from absa.settings.saliency import SaliencySettings


def explain(
    classifier: Classifier, tasks: Sequence[Task], settings: SaliencySettings, seed: int
) -> list[WordScores]:
    return explain_tokens(classifier, tasks, _weights, settings.attention.pooling, queries=2)


def _weights(model: TransformerClassifier, batch: Batch, labels: Tensor) -> TokenScores:
    encoder = model.network.encoder
    # The fused kernels never form the weights, so this method alone runs without them.
    usual = encoder.config._attn_implementation
    encoder.set_attn_implementation("eager")
    try:
        with torch.no_grad():
            layers = model.network.run_plain(batch, output_attentions=True).attentions
    finally:
        encoder.set_attn_implementation(usual)
    if not layers or layers[-1] is None:
        raise AbsaError("this model does not give its attention weights. Use another method.")
    weights = layers[-1].mean(dim=1)
    if model.network.pooling == "first":
        return TokenScores(weights[:, 0], {})
    readers = batch.real / batch.real.sum(dim=1, keepdim=True)
    return TokenScores(torch.einsum("bq,bqk->bk", readers, weights), {})
