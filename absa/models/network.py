"""An encoder with a head on top."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from torch import Tensor, nn

from absa.models.batching import Batch
from absa.models.layers import known_layers, run_layers
from absa.settings.models import Head

Pooling = Literal["first", "mean", "none"]


class Network(nn.Module):
    """`head` maps the last layer's states to logits: the first, their mean, or each one."""

    def __init__(self, encoder: Any, head: nn.Module, pooling: Pooling = "first") -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head
        self.pooling = pooling
        # None sends the batch through transformers' own forward pass.
        self.fast_layers = known_layers(encoder)
        self._takes_segments = (
            "token_type_ids" in inspect.signature(encoder.embeddings.forward).parameters
            and getattr(encoder.config, "type_vocab_size", 0) > 1
        )

    def embed(self, batch: Batch) -> Tensor:
        """The output of the whole embedding block: word, position and segment, normalised."""
        embedded: Tensor = self.encoder.embeddings(**self._inputs(batch))
        return embedded

    def forward(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        """Logits, from `embedded` in place of the embedding block's output if it is given."""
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


def build_head(settings: Head, width: int, outputs: int) -> nn.Sequential:
    head = nn.Sequential(nn.Dropout(settings.dropout[0]))
    for size, dropout in zip(settings.hidden, settings.dropout[1:], strict=True):
        head.extend([nn.Linear(width, size), nn.Tanh(), nn.Dropout(dropout)])
        width = size
    return head.append(nn.Linear(width, outputs))
