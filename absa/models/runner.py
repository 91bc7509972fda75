"""Taking many examples through a model: in shards, by way of the job store, and past failures."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from absa.base import progress
from absa.jobs.job import Memo
from absa.jobs.shards import content_shards
from absa.models.classifier import Classifier, ModelError, Query, predict
from absa.models.model import Model
from absa.records import Example, Floats
from absa.settings.models import Removal

Result = TypeVar("Result")
# After so many failures in a row, the model is asked whether it still answers at all.
_FAILURES_IN_A_ROW = 5


class NotTried(ModelError):
    """The model had stopped answering before this example's turn came."""


class Runner:
    """The work of one call on one model.

    Without a `fingerprint` nothing says that a model is the same next time, so nothing is kept.
    """

    def __init__(self, model: Model, fingerprint: str | None, *, shown: bool) -> None:
        self.model, self._shown = model, shown
        self._memo = Memo(fingerprint)
        self.notes = self._memo.notes
        self._answered: Example | None = None
        self._failures_in_a_row = 0
        self.stopped: NotTried | None = None

    def run(
        self,
        title: str,
        examples: Sequence[Example],
        work: Callable[[range], Sequence[Result]],
        on_result: Callable[[int, Result | ModelError], None],
        *,
        costs: Sequence[int],
        shard_cost: int,
    ) -> None:
        """Give `work` the places of each shard, and `on_result` each place with its outcome."""
        total, done = sum(costs), 0
        shown = self._shown and examples
        with progress.Progress(total).piece(title, total) if shown else nullcontext():
            for shard in content_shards(examples, costs, shard_cost):
                start, done = done, done + sum(costs[shard.start : shard.stop])
                with progress.within(start / total, done / total):
                    outcomes = self._outcomes(examples, shard, work)
                    for place, outcome in zip(shard, outcomes, strict=True):
                        on_result(place, outcome)

    def stored(
        self,
        function: Callable[..., Any],
        examples: Sequence[Example],
        details: Any,
        call: Callable[[], list[Any]],
        kind: type[Result],
    ) -> list[Result]:
        """Return a record for each example: from the job store if it is there, or else by `call`.

        The key is the code of `function`, the examples' content and `details`. It has no ids, since
        those change when a row is added to a file.
        """
        key = [[example.content for example in examples], details]
        records: list[Any] = self._memo.records(function, key, call, kind)
        return [replace(record, id=e.id) for record, e in zip(records, examples, strict=True)]

    def _outcomes(
        self, examples: Sequence[Example], places: range, work: Callable[[range], Sequence[Result]]
    ) -> Sequence[Result | ModelError]:
        """Do the work. A shard in which the model fails is halved, until the example is found."""
        if self.stopped:
            return [self.stopped] * len(places)
        try:
            results = work(places)
        except ModelError as error:
            if len(places) == 1:
                self._count_failure(examples[places.stop :], error)
                return [error]
        else:
            self._answered, self._failures_in_a_row = examples[places.start], 0
            return results
        half = len(places) // 2
        first = self._outcomes(examples, places[:half], work)
        return [*first, *self._outcomes(examples, places[half:], work)]

    def _count_failure(self, waiting: Sequence[Example], error: ModelError) -> None:
        """Stop if the model now fails on a text that it has answered, or on a sample of others."""
        self._failures_in_a_row += 1
        if self._failures_in_a_row % _FAILURES_IN_A_ROW or not waiting:
            return
        step = max(len(waiting) // _FAILURES_IN_A_ROW, 1)
        tried = [self._answered] if self._answered else waiting[::-step]
        if not any(map(self._answers, tried)):
            self.stopped = NotTried(f"not tried, as the model had stopped answering: {error}")
            self.stopped.__cause__ = error
            self.notes.append(f"The run stopped early, because every query failed: {error}")

    def _answers(self, example: Example) -> bool:
        try:
            predict(self.model.classifier, [example], removal=self.model.removal)
        except ModelError:
            return False
        return True


class CachedClassifier:
    """A classifier that remembers its answers, so that no masked text reaches the model twice."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self.labels, self.words_seen = classifier.labels, classifier.words_seen
        self._answers: dict[tuple[str, Removal, bytes], Floats] = {}

    def probabilities(self, queries: Sequence[Query], removal: Removal) -> list[Floats]:
        keys, new = [], {}
        for example, masks in queries:
            content = example.content
            keys.append([(content, removal, mask.tobytes()) for mask in masks])
            for key, mask in zip(keys[-1], masks, strict=True):
                if key not in self._answers:
                    new[key] = Query(example, mask[None])
        answers = self._classifier.probabilities([*new.values()], removal)
        self._answers.update({key: row for key, [row] in zip(new, answers, strict=True)})
        rows = ([self._answers[key] for key in own] for own in keys)
        return [np.array(each).reshape(-1, len(self.labels)) for each in rows]
