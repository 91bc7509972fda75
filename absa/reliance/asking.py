"""Putting many texts to a model: with progress, kept in the job store, and past any failure."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from absa.base import progress
from absa.jobs.memo import Memo
from absa.jobs.shards import shards
from absa.models.classifier import ModelError, Query
from absa.models.model import Model
from absa.rationales.spans import as_mask
from absa.records import Example, Floats, Indices, Saliency
from absa.saliency import relevance
from absa.saliency.methods import SaliencySettings
from absa.saliency.scoring import explain

Item = TypeVar("Item")
Record = TypeVar("Record")
# What a stop can lose: about a minute on a CPU.
_WORDS_A_SHARD = 16_000
# Enough to find a text's few strongest words.
_PHRASE_QUERIES = 64


class Row(NamedTuple):
    example: Example
    hidden: Indices = ()


@dataclass(frozen=True)
class _Answer:
    probabilities: tuple[float, ...]


class Asker:
    """`labels` maps the audit's labels to the model's. Answers are in the audit's order."""

    def __init__(
        self, model: Model, labels: Mapping[str, str], *, shown: bool, named: bool = False
    ) -> None:
        self.model, self.labels = model, tuple(labels)
        self._columns = [model.labels.index(own) for own in labels.values()]
        self._shown, self._title = shown, f"{model.name}: " * named
        self.multi_label = bool(model.settings.get("multi_label"))
        self.memo = Memo(model.fingerprint)
        # For each text that the model failed on, its error.
        self.errors: dict[Example, ModelError] = {}
        self._known: dict[Row, Floats] = {}

    def probabilities(self, rows: Sequence[Row], doing: str) -> Floats:
        """[row, label], with NaN where the model fails. No row is asked twice."""
        new = [row for row in dict.fromkeys(rows) if row not in self._known]
        answers = self._in_shards(doing, new, [len(r.example.words) for r in new], self._answer)
        for row, answer in zip(new, answers, strict=True):
            if isinstance(answer, ModelError):
                self.errors[row.example] = answer
            else:
                self._known[row] = np.array(answer.probabilities)[self._columns]
        return np.array([*map(self.known, rows)]).reshape(len(rows), len(self.labels))

    def known(self, row: Row) -> Floats:
        found = self._known.get(row)
        return np.full(len(self.labels), np.nan) if found is None else found

    def given(self, row: Row) -> tuple[str, ...]:
        """The likeliest label, or all of a multi-label model's that are likely."""
        answer = self.known(row)
        chosen = np.flatnonzero(answer >= 0.5) if self.multi_label else [answer.argmax()]
        return tuple(self.labels[at] for at in chosen)

    def scores(
        self, examples: Sequence[Example], method: str | None, seed: int, label: str | None
    ) -> list[Saliency | None]:
        """For a label or the prediction. None where the model fails. Its answers are kept."""
        settings = SaliencySettings.model_validate(
            {"removal": self.model.removal, "search": {"phrase_queries": _PHRASE_QUERIES}}
        )
        name = method or self.quick_method(examples[0])
        own = label and self.model.labels[self._columns[self.labels.index(label)]]

        def score(part: Sequence[Example]) -> list[Saliency]:
            call = partial(explain, self.model, part, name, settings, seed, for_label=own)
            key = [part, name, settings.of(name), seed, own]
            return self.memo.records(explain, key, call, Saliency)

        costs = [len(e.words) * settings.rows(name, len(e.words)) for e in examples]
        found = self._in_shards(f"finding candidates by {name}", examples, costs, score)
        for example, record in zip(examples, found, strict=True):
            if isinstance(record, Saliency):
                answer = np.array([*record.probabilities.values()])
                self._known[Row(example)] = answer[self._columns]
        return [record if isinstance(record, Saliency) else None for record in found]

    def is_constant(self) -> bool:
        return not np.ptp([*self._known.values()], axis=0).any()

    def quick_method(self, example: Example) -> str:
        return "relevance" if relevance.serves(self.model.classifier, example) else "search"

    def _answer(self, rows: Sequence[Row]) -> list[_Answer]:
        def call() -> list[_Answer]:
            queries = [Query(example, ~as_mask(example, hidden)[None]) for example, hidden in rows]
            answers = self.model.classifier.probabilities(queries, self.model.removal)
            return [_Answer(tuple(row.tolist())) for [row] in answers]

        return self.memo.records(Asker.probabilities, rows, call, _Answer)

    def _in_shards(
        self,
        doing: str,
        items: Sequence[Item],
        costs: Sequence[int],
        work: Callable[[Sequence[Item]], list[Record]],
    ) -> list[Record | ModelError]:
        found: list[Record | ModelError] = []
        total, done = sum(costs), 0
        bar: Any = progress.Progress(total).piece(self._title + doing, total)
        with bar if self._shown and items else nullcontext():
            for part in shards(costs, _WORDS_A_SHARD):
                start, done = done, done + sum(costs[part.start : part.stop])
                with progress.within(start / total, done / total):
                    found += _surviving(items[part.start : part.stop], work)
        return found


def _surviving(
    items: Sequence[Item], work: Callable[[Sequence[Item]], list[Record]]
) -> Iterator[Record | ModelError]:
    """A shard in which the model fails is halved, until the text is found."""
    try:
        yield from work(items)
    except ModelError as error:
        if len(items) == 1:
            yield error
        else:
            yield from _surviving(items[: len(items) // 2], work)
            yield from _surviving(items[len(items) // 2 :], work)
