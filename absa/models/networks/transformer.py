"""A BERT-like Hugging Face encoder with a head on top."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from absa.base.errors import AbsaError
from absa.models.fast.layers import known_layers, run_layers
from absa.models.networks.network import Network, Pooling
from absa.models.tokens.batching import Batch


class Transformer(Network):
    def __init__(self, encoder: Any, head: nn.Module, pooling: Pooling = "first") -> None:
        super().__init__(encoder, head, pooling)
        # None sends the batch through transformers' own forward pass.
        self.fast_layers = known_layers(encoder)
        self._takes_segments = (
            "token_type_ids" in inspect.signature(encoder.embeddings.forward).parameters
            and getattr(encoder.config, "type_vocab_size", 0) > 1
        )

    def token_limit(self, tokenizer: Any) -> int:
        positions = getattr(self.encoder.embeddings, "position_embeddings", None)
        # RoBERTa and its kin number positions from just past the padding index.
        padding = getattr(positions, "padding_idx", None)
        usable = self.encoder.config.max_position_embeddings - (
            0 if padding is None else padding + 1
        )
        return int(min(tokenizer.model_max_length, usable))

    def word_embeddings(self) -> nn.Module:
        table: nn.Module = self.encoder.get_input_embeddings()
        return table

    def embed(self, batch: Batch) -> Tensor:
        embedded: Tensor = self.encoder.embeddings(**self._inputs(batch))
        return embedded

    def forward(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        if self.fast_layers is None:
            with self._embedding_replaced(embedded):
                states = self.run_plain(batch).last_hidden_state
        else:
            states = run_layers(
                self.fast_layers,
                self.embed(batch) if embedded is None else embedded,
                batch.real,
                first_only=self.pooling == "first",
                training=self.training,
            )
        if self.pooling == "first":
            states = states[:, 0]
        elif self.pooling == "mean":
            states = (states * batch.real[..., None]).sum(dim=1) / batch.real.sum(1, keepdim=True)
        logits: Tensor = self.head(states)
        return logits

    def attention(self, batch: Batch) -> Tensor:
        # The fused kernels never form the weights, so this alone runs without them.
        usual = self.encoder.config._attn_implementation
        self.encoder.set_attn_implementation("eager")
        try:
            layers = self.run_plain(batch, output_attentions=True).attentions
        finally:
            self.encoder.set_attn_implementation(usual)
        if not layers or layers[-1] is None:
            raise AbsaError("this model does not give its attention weights. Use another method.")
        weights: Tensor = layers[-1].mean(dim=1)
        if self.pooling == "first":
            return weights[:, 0]
        return torch.einsum("bq,bqk->bk", batch.real / batch.real.sum(1, keepdim=True), weights)

    def run_plain(self, batch: Batch, **options: bool) -> Any:
        return self.encoder(**self._inputs(batch), attention_mask=batch.real.long(), **options)

    def _inputs(self, batch: Batch) -> dict[str, Tensor]:
        padding = self.encoder.config.pad_token_id or 0
        inputs = {"input_ids": batch.ids.masked_fill(~batch.real, padding)}
        return inputs | {"token_type_ids": batch.segments} if self._takes_segments else inputs

    @contextmanager
    def _embedding_replaced(self, embedded: Tensor | None) -> Iterator[None]:
        with self.encoder.embeddings.register_forward_hook(lambda *_: embedded):
            yield
