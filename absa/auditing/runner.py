"""Putting many texts to a model: with progress, kept in the job store, and past any failure."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from absa.auditing.findings import Answer
from absa.models.classifier import ModelError, predict, predicted
from absa.models.model import Model
from absa.models.runner import Runner
from absa.rationales.spans import as_mask
from absa.records import Example, Floats, Indices, Prediction, Saliency, Span
from absa.saliency.methods import SaliencySettings
from absa.saliency.scoring import explain
from absa.saliency.task import has_gradients

Record = TypeVar("Record")
# What a stop can lose: about a minute on a CPU.
_WORDS_A_SHARD = 16_000
# An audit has dozens of smaller steps, which would fill a log.
_WORDS_TO_SHOW = 3_000
# Enough to find a text's few strongest words.
_PHRASE_QUERIES = 64


class MaskedText(NamedTuple):
    example: Example
    hidden: Indices = ()


class AuditRunner(Runner):
    """Puts an audit's texts to one model, and remembers the answers.

    `labels` maps the audit's labels to the model's. Answers are in the audit's order.
    """

    def __init__(
        self, model: Model, labels: Mapping[str, str], *, shown: bool, named: bool = False
    ) -> None:
        super().__init__(model, model.fingerprint, shown=shown)
        self.labels, self._shows_steps = tuple(labels), shown
        self._columns = [model.labels.index(own) for own in labels.values()]
        self._title = f"{model.name}: " if named else ""
        self.multi_label = bool(model.settings.get("multi_label"))
        # For each text that the model failed on, its error.
        self.errors: dict[Example, ModelError] = {}
        self._known: dict[MaskedText, Floats] = {}

    def probabilities(self, rows: Sequence[MaskedText], doing: str) -> Floats:
        """Return each row's probabilities, or NaN where the model fails. None is asked twice."""
        new = [row for row in dict.fromkeys(rows) if row not in self._known]
        examples = [row.example for row in new]
        costs = [len(example.words) for example in examples]
        answers = self._outcomes_of(
            doing, examples, costs, lambda at: self._predict(new[at.start : at.stop])
        )
        for row, answer in zip(new, answers, strict=True):
            if isinstance(answer, ModelError):
                self.errors[row.example] = answer
            else:
                self._known[row] = np.array([*answer.probabilities.values()])[self._columns]
        return np.array([*map(self.known, rows)]).reshape(len(rows), len(self.labels))

    def known(self, row: MaskedText) -> Floats:
        found = self._known.get(row)
        return np.full(len(self.labels), np.nan) if found is None else found

    def has_answered(self, example: Example) -> bool:
        return MaskedText(example) in self._known

    def given(self, row: MaskedText) -> tuple[str, ...]:
        """Return the likeliest label, or all of a multi-label model's that are likely."""
        answer = self.known(row)
        if self.multi_label:
            return tuple(self.labels[at] for at in np.flatnonzero(answer >= 0.5))
        in_models_order = answer[np.argsort(self._columns)]
        column = predicted(self.model.classifier, in_models_order)
        return (self.labels[self._columns.index(column)],)

    def answer(self, example: Example, marks: Sequence[Span] = ()) -> Answer:
        """Return what the model said of a whole text that it has been asked about."""
        row = MaskedText(example)
        given = self.given(row)
        likeliest = float(self.known(row).max())
        return Answer(
            text=example.text,
            marks=list(marks),
            label=", ".join(given) or "none",
            probability=likeliest if given else 1 - likeliest,
        )

    def scores(
        self, examples: Sequence[Example], method: str | None, seed: int, label: str | None
    ) -> list[Saliency | None]:
        """Score the words for a label, or for the prediction. A text that fails gets None."""
        search = {"phrase_queries": _PHRASE_QUERIES, "check": False}
        settings = SaliencySettings.model_validate(
            {"removal": self.model.removal, "search": search}
        )
        name = method or self.quick_method(examples[0])
        own = label and self.model.labels[self._columns[self.labels.index(label)]]

        def score(places: range) -> list[Saliency]:
            part = examples[places.start : places.stop]
            call = partial(explain, self.model, part, name, settings, seed, for_label=own)
            key = [name, settings.of(name), seed, own]
            return self.stored(explain, part, key, call, Saliency)

        costs = [len(e.words) * settings.rows(name, len(e.words)) for e in examples]
        found = self._outcomes_of(f"finding candidates by {name}", examples, costs, score)
        for example, record in zip(examples, found, strict=True):
            if isinstance(record, Saliency):
                answer = np.array([*record.probabilities.values()])
                self._known[MaskedText(example)] = answer[self._columns]
            else:
                self.errors[example] = record
        return [record if isinstance(record, Saliency) else None for record in found]

    def is_constant(self) -> bool:
        return bool(self._known) and not np.ptp([*self._known.values()], axis=0).any()

    def quick_method(self, example: Example) -> str:
        return "gated-gradient" if has_gradients(self.model.classifier, example) else "search"

    def _predict(self, rows: Sequence[MaskedText]) -> list[Prediction]:
        examples, hidden = [row.example for row in rows], [row.hidden for row in rows]
        masks = [~as_mask(*row) for row in rows]
        call = partial(predict, self.model.classifier, examples, masks, self.model.removal)
        return self.stored(predict, examples, hidden, call, Prediction)

    def _outcomes_of(
        self,
        doing: str,
        examples: Sequence[Example],
        costs: Sequence[int],
        work: Callable[[range], list[Record]],
    ) -> list[Record | ModelError]:
        found: list[Record | ModelError] = []
        self._shown = self._shows_steps and sum(costs) >= _WORDS_TO_SHOW
        self.run(
            self._title + doing,
            examples,
            work,
            lambda place, outcome: found.append(outcome),
            costs=costs,
            shard_cost=_WORDS_A_SHARD,
        )
        return found
