"""Run many texts' searches side by side, so that their requests to the model share batches."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from absa.models.classifier import Query
from absa.records import Floats, Mask
from absa.saliency.task import Task

Result = TypeVar("Result")
# Keeps the log-odds of a sure answer finite.
_SOFTENING = 1e-6


class ProbabilityRequest(NamedTuple):
    """This asks for every label's probability under each mask of a query."""

    query: Query


class ScoreRequest(NamedTuple):
    """This asks for the starting method's scores, under one mask over the seen words."""

    mask: Mask


# A search runs as a generator, which yields requests and is sent their answers.
SearchRoutine = Generator[ProbabilityRequest | ScoreRequest, Floats, Result]


def log_odds(probability: Any) -> Floats:
    return np.asarray(np.log((probability + _SOFTENING) / (1 - probability + _SOFTENING)))


def run_together(
    tasks: Sequence[Task], searches: Sequence[SearchRoutine[Result]], start: str
) -> list[tuple[Result, int]]:
    """Run the searches, and return each one's result with the number of rows that it cost."""
    results: dict[int, Result] = {}
    rows = [0] * len(tasks)
    answers: dict[int, Any] = dict.fromkeys(range(len(tasks)))
    queries: dict[int, Query] = {}
    masks: dict[int, Mask] = {}
    while answers:
        for index, answer in answers.items():
            try:
                request = searches[index].send(answer)
            except StopIteration as end:
                results[index] = end.value
                continue
            if isinstance(request, ScoreRequest):
                masks[index] = request.mask
                rows[index] += 1
            else:
                queries[index] = request.query
                rows[index] += len(request.query.masks)
        # The kind of request that fewer searches have made waits, which keeps batches large.
        if len(masks) > len(queries):
            answers, masks = _scores(tasks, masks, start), {}
        else:
            found = tasks[0].classifier.probabilities([*queries.values()], tasks[0].removal)
            answers, queries = dict(zip(queries, found, strict=True)), {}
    return [(results[index], count) for index, count in enumerate(rows)]


def _scores(tasks: Sequence[Task], masks: dict[int, Mask], start: str) -> dict[int, Floats]:
    from absa.saliency.backward import SCORERS, passes

    examples = [tasks[index].example for index in masks]
    labels = [tasks[index].label for index in masks]
    found = passes(SCORERS[start], tasks[0].classifier, examples, labels, [*masks.values()])
    return {index: each.scores for index, each in zip(masks, found, strict=True)}
