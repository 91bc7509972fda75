"""A BERT-like encoder with a head that is trained here."""

from typing import Any

from torch import Tensor, nn

from absa.models.fast.layers import known_layers
from absa.models.networks.attending import Reading
from absa.models.networks.huggingface import HuggingFaceNetwork
from absa.models.networks.internals import last_attention
from absa.models.networks.network import HeadPooling
from absa.models.tokens.batching import Batch
from absa.settings.models import MARKING


class Transformer(HuggingFaceNetwork):
    def __init__(self, encoder: Any, head: nn.Module, pooling: HeadPooling = "first") -> None:
        segments = getattr(encoder.config, "type_vocab_size", 0) > 1
        super().__init__(encoder, head, pooling, segments=segments)
        self.fast_layers = known_layers(encoder)
        self.marks_aspect = pooling in MARKING
        # The model is the encoder. As a second submodule it would change stored fingerprints.
        del self.model
        vars(self)["model"] = encoder

    def forward(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        if self.training and self.fast_layers is None:
            return self._apply_head(self.states(batch, embedded), batch)
        return super().forward(batch, embedded)

    def states(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        """Return the last layer's states for a training, which takes a padded batch in one pass."""
        if self.fast_layers is not None:
            return self._fast_states(self.fast_layers, batch, embedded)
        ids = batch.ids.masked_fill(~batch.real, self.config.pad_token_id or 0)
        states: Tensor = self._run(batch._replace(ids=ids), embedded).last_hidden_state
        return states

    def _positions(self) -> int:
        """Keep to the length of pretraining, even where positions are relative."""
        return int(self.config.max_position_embeddings)

    def _logits(self, batch: Batch, embedded: Tensor | None) -> Tensor:
        return self._apply_head(self._run(batch, embedded).last_hidden_state, batch)

    def _attention(self, batch: Batch, embedded: Tensor | None) -> Tensor:
        if self.pooling == "attention":
            reading: Reading = self.head(self._run(batch, None).last_hidden_state, batch)
            return reading.weights
        weights = last_attention(self._run(batch, None, output_attentions=True), batch.ids.shape[1])
        return weights[:, 0] if self.pooling == "first" else self._mean_of_read(weights, batch)
