"""What training and the saliency methods need of a neural network: an encoder with a head."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from torch import Tensor, nn

from absa.models.accelerator import NETWORK_LOCK
from absa.models.networks.attending import AttendingHead
from absa.models.networks.internals import drop_recording_hooks
from absa.models.tokens.batching import Batch
from absa.settings.models import Head

# What the head reads: the first state, the mean of all or of the aspect's, their
# attention-weighted sum, or each one.
HeadPooling = Literal["first", "mean", "aspect", "attention", "none"]


class Network(nn.Module, ABC):
    # Whether its weights belong to the caller, and so may not be moved or changed.
    borrowed = False
    # Whether it may run code from the hub.
    trusted = False
    # Whether its head must be told which tokens are the aspect's.
    marks_aspect = False

    def __init__(self, encoder: Any, head: nn.Module, pooling: HeadPooling) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head
        self.pooling = pooling

    def __getstate__(self) -> Any:
        # A config with output_hidden_states leaves such hooks, and they can't be pickled.
        with NETWORK_LOCK:
            drop_recording_hooks(self)
        return super().__getstate__()  # type: ignore[no-untyped-call]

    @contextmanager
    def running(self) -> Iterator[None]:
        """Put the network in evaluation mode for a while."""
        training = self.training
        if training:
            self.eval()
        try:
            yield
        finally:
            if training:
                self.train()

    @abstractmethod
    def token_limit(self, tokenizer: Any) -> int: ...

    @abstractmethod
    def word_embeddings(self) -> nn.Module: ...

    @abstractmethod
    def embed(self, batch: Batch) -> Tensor:
        """Return the output of the embedding block, at which gradients are taken."""

    @abstractmethod
    def forward(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        """Return the logits. `embedded` takes the place of the embedding block's output."""

    @abstractmethod
    def attention(self, batch: Batch) -> Tensor:
        """Return the last attention weights on the way to the head, as [row, position]."""


def build_head(settings: Head, width: int, outputs: int) -> nn.Module:
    answer = _answering_layers(settings, width, outputs)
    return AttendingHead(answer, width, outputs) if settings.pooling == "attention" else answer


def _answering_layers(settings: Head, width: int, outputs: int) -> nn.Sequential:
    head = nn.Sequential(nn.Dropout(settings.dropout[0]))
    for size, dropout in zip(settings.hidden, settings.dropout[1:], strict=True):
        head.extend([nn.Linear(width, size), nn.Tanh(), nn.Dropout(dropout)])
        width = size
    return head.append(nn.Linear(width, outputs))
