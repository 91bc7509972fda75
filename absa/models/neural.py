"""A neural network and its tokenizer behind the Classifier protocol."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from absa.models.accelerator import device, token_budget, within_memory
from absa.models.classifier import Query
from absa.models.networks.network import Network
from absa.models.tokens.batching import Batch, batches, stack
from absa.models.tokens.encoding import Encoder
from absa.models.tokens.slots import Rows
from absa.records import Example, Floats
from absa.settings.models import InputSettings, Removal

# Token ids are built for about this many slots at a time, so memory does not grow with queries.
_WINDOW = 2**18
Result = TypeVar("Result")


class NeuralClassifier:
    def __init__(
        self, network: Network, tokenizer: Any, labels: Sequence[str], settings: InputSettings
    ) -> None:
        self.device = device()
        self.network = network.to(self.device).eval().requires_grad_(False)
        self.tokenizer = tokenizer
        self.labels = tuple(labels)
        self.encoder = Encoder(tokenizer, settings, network.token_limit(tokenizer))
        self.token_budget = token_budget(self.device)

    def words_seen(self, example: Example) -> range:
        return range(self.encoder.slots(example).words_seen)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Goes around every use of the network."""
        yield

    def log_odds(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        """[row, label]: log(p / (1 - p)) in float64, which keeps a sure answer's gradient."""
        logits = self.network(batch, embedded).cpu().double()
        own = torch.eye(logits.shape[1], dtype=torch.bool)
        odds: Tensor = logits - logits[:, None].masked_fill(own, -torch.inf).logsumexp(dim=2)
        return odds

    def probabilities(self, queries: Sequence[Query], removal: Removal) -> list[Floats]:
        sizes = [len(query.masks) for query in queries]
        answers = np.empty((sum(sizes), len(self.labels)))
        at = 0
        for rows in self._windows(queries, removal):
            self.within_memory(partial(self._answer, rows, answers[at:]))
            at += len(rows.lengths)
        return np.split(answers, np.cumsum(sizes))[:-1]

    def within_memory(self, work: Callable[[int], Result]) -> Result:
        """`work` is given the token budget, which stays lower once it has had to be lowered."""
        result, self.token_budget = within_memory(work, self.token_budget)
        return result

    def _answer(self, rows: Rows, answers: Floats, budget: int) -> None:
        with torch.no_grad():
            for indices, batch in batches(rows, self.device, budget):
                answers[indices] = self.network(batch).cpu().double().softmax(dim=-1).numpy()

    def _windows(self, queries: Sequence[Query], removal: Removal) -> Iterator[Rows]:
        parts: list[Rows] = []
        count = width = 0
        for example, masks in queries:
            if masks.shape[1:] != (len(example.words),):
                raise ValueError(f"{example.id}: masks of shape {masks.shape} do not fit its words")
            slots = self.encoder.slots(example)
            step = max(_WINDOW // len(slots.ids), 1)
            for start in range(0, len(masks), step):
                part = masks[start : start + step]
                count, width = count + len(part), max(width, len(slots.ids))
                if parts and count * width > _WINDOW:
                    yield stack(parts)
                    parts, count, width = [], len(part), len(slots.ids)
                parts.append(slots.rows(part, removal))
        if parts:
            yield stack(parts)
