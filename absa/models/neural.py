"""A neural network and its tokenizer behind the Classifier protocol."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from absa.models.accelerator import (
    NETWORK_LOCK,
    full_precision,
    on_device,
    repeatable_gradients,
    token_budget,
    within_memory,
)
from absa.models.classifier import ModelError, Query, by_query
from absa.models.labels import label_columns
from absa.models.networks.network import Network
from absa.models.tokens.batching import Batch, batches, stack
from absa.models.tokens.table import Rows
from absa.models.tokens.tokenizer import ExampleTokenizer
from absa.records import Example, Floats
from absa.settings.models import InputSettings, Removal

# Token ids are built for about this many tokens at a time, so memory does not grow with queries.
_WINDOW = 2**18
T = TypeVar("T")


class Outputs:
    """Turns a head's logits into the probabilities of labels.

    `names` has one name for each logit, or two for a lone logit: for its low and its high end.
    `order` has the same names, in the order that the labels are to have.
    """

    def __init__(
        self,
        names: Sequence[str],
        order: Sequence[str] | None = None,
        *,
        multi_label: bool = False,
        score_range: tuple[float, float] | None = None,
    ) -> None:
        self.names, self.multi_label, self.score_range = tuple(names), multi_label, score_range
        self._columns = label_columns(names, order, may_repeat=not multi_label)
        self.labels = tuple(self._columns)

    def probabilities(self, logits: Tensor) -> Tensor:
        logits = self._by_label(logits)
        return logits.sigmoid() if self.multi_label else logits.softmax(dim=-1)

    def log_odds(self, logits: Tensor) -> Tensor:
        """Return log(p / (1 - p)) without forming p, which would zero a sure answer's gradient."""
        logits = self._by_label(logits)
        if self.multi_label:
            return logits
        own = torch.eye(logits.shape[1], dtype=torch.bool)
        return logits - logits[:, None].masked_fill(own, -torch.inf).logsumexp(dim=2)

    def _by_label(self, logits: Tensor) -> Tensor:
        logits = logits.cpu().double()
        if self.score_range is not None:
            # In the middle of the range, as steep as the line from 0 at its bottom to 1 at its top.
            low, high = self.score_range
            logits = 4 * (logits - (low + high) / 2) / (high - low)
        if logits.shape[1] == 1:
            logits = torch.cat([torch.zeros_like(logits), logits], dim=1)
        if self.labels == self.names:
            return logits
        return torch.stack([logits[:, each].logsumexp(1) for each in self._columns.values()], 1)


class NeuralClassifier:
    """Answers queries with a network.

    A list of labels as `outputs` means a softmax. Settings as `inputs` mean that examples are
    tokenised as for a model that is trained here.
    """

    def __init__(
        self,
        network: Network,
        tokenizer: Any,
        outputs: Outputs | Sequence[str],
        inputs: ExampleTokenizer | InputSettings,
        *,
        needs_aspect: bool | None = None,
        categories: Sequence[str] = (),
    ) -> None:
        self.network = network if network.borrowed else on_device(network).requires_grad_(False)
        self.tokenizer = tokenizer
        self.outputs = outputs if isinstance(outputs, Outputs) else Outputs(outputs)
        self.labels = self.outputs.labels
        if isinstance(inputs, InputSettings):
            limit, marks = network.token_limit(tokenizer), network.marks_aspect
            inputs = ExampleTokenizer(tokenizer, inputs, limit, marks_aspect=marks)
        self.example_tokenizer = inputs
        # Whether every example that it was trained on had one. None if that is not known.
        self.needs_aspect = needs_aspect
        # The aspects that it was trained on, if they come from a list.
        self.categories = tuple(categories)
        self.token_budget = token_budget(self.device)

    @property
    def device(self) -> torch.device:
        # Weights that are offloaded to disk say "meta".
        places = (weight.device for weight in self.network.parameters() if not weight.is_meta)
        return next(places, torch.device("cpu"))

    def words_seen(self, example: Example) -> range:
        self._follow_tokenizer()
        return self.example_tokenizer.tokenize(example).seen

    @contextmanager
    def running(self, *, gradients: bool = True) -> Iterator[None]:
        """Prepare the network and torch's flags for a use of the network, and restore them after.

        Other threads wait meanwhile.
        """
        wanted = gradients and torch.is_grad_enabled()
        with (
            NETWORK_LOCK,
            torch.inference_mode(False),
            torch.set_grad_enabled(wanted),
            full_precision(self.device),
            repeatable_gradients(self.device) if gradients else nullcontext(),
            self.network.running(),
        ):
            self._follow_tokenizer()
            yield

    def _follow_tokenizer(self) -> None:
        # Only the owner of a network can give it embeddings for new tokens.
        if self.network.borrowed:
            self.example_tokenizer.follow_tokenizer()

    def log_odds(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        """Return log(p / (1 - p)) as [row, label], in float64 to keep a sure answer's gradient."""
        return self.outputs.log_odds(self._logits(batch, embedded))

    def probabilities(self, queries: Sequence[Query], removal: Removal) -> list[Floats]:
        if not any(len(query.masks) for query in queries):
            return by_query(np.empty((0, len(self.labels))), queries)
        return by_query(self.outputs.probabilities(self.logits(queries, removal)).numpy(), queries)

    def logits(self, queries: Sequence[Query], removal: Removal) -> Tensor:
        """Return a row of logits for each mask of each query."""
        with self.running(gradients=False):
            windows = self._windows(queries, removal)
            return torch.cat([self.within_memory(partial(self._answer, rows)) for rows in windows])

    def within_memory(self, work: Callable[[int], T]) -> T:
        """Do `work` with the token budget, which stays lower once it has had to be lowered."""
        result, self.token_budget = within_memory(work, self.token_budget)
        return result

    def _logits(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        logits: Tensor = self.network(batch, embedded).cpu()
        if not logits.isfinite().all():
            raise ModelError("the model's answer is not a number. Its weights may be damaged.")
        return logits

    def _answer(self, rows: Rows, budget: int) -> Tensor:
        parts = [(at, self._logits(batch)) for at, batch in batches(rows, self.device, budget)]
        order = np.concatenate([at for at, _ in parts]).argsort()
        return torch.cat([logits for _, logits in parts])[order]

    def _windows(self, queries: Sequence[Query], removal: Removal) -> Iterator[Rows]:
        parts: list[Rows] = []
        count = width = 0
        for example, masks in queries:
            if masks.shape[1:] != (len(example.words),):
                raise ValueError(f"{example.id}: masks of shape {masks.shape} do not fit its words")
            table = self.example_tokenizer.tokenize(example)
            step = max(_WINDOW // len(table.ids), 1)
            for start in range(0, len(masks), step):
                part = masks[start : start + step]
                count, width = count + len(part), max(width, len(table.ids))
                if parts and count * width > _WINDOW:
                    yield stack(parts)
                    parts, count, width = [], len(part), len(table.ids)
                parts.append(table.rows(part, removal))
        if parts:
            yield stack(parts)
