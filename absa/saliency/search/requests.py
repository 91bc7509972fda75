"""Many texts' searches in step, so that their questions to the model share batches."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from absa.records import Floats, Mask
from absa.saliency.task import Task

Result = TypeVar("Result")
# Keeps the log-odds of a sure answer finite.
_SOFTENING = 1e-6


class Request(NamedTuple):
    """For every label's probability under some masks, or for the relevances under one."""

    masks: Mask
    relevance: bool = False


# It yields requests, and is sent their answers.
Asking = Generator[Request, Floats, Result]


def log_odds(probability: Any) -> Floats:
    return np.asarray(np.log((probability + _SOFTENING) / (1 - probability + _SOFTENING)))


def in_step(tasks: Sequence[Task], searches: Sequence[Asking[Result]]) -> list[tuple[Result, int]]:
    """Each search's result, and how many rows it put to the model."""
    results: dict[int, Result] = {}
    rows = [0] * len(tasks)
    answers: dict[int, Any] = dict.fromkeys(range(len(tasks)))
    while answers:
        requests = {}
        for index, answer in answers.items():
            try:
                requests[index] = searches[index].send(answer)
                rows[index] += len(requests[index].masks)
            except StopIteration as end:
                results[index] = end.value
        answers = _answers(tasks, requests)
    return [(results[index], count) for index, count in enumerate(rows)]


def _answers(tasks: Sequence[Task], requests: dict[int, Request]) -> dict[int, Floats]:
    found: dict[int, Floats] = {}
    if asking := [index for index, request in requests.items() if not request.relevance]:
        queries = [tasks[index].query(requests[index].masks) for index in asking]
        rows = tasks[0].classifier.probabilities(queries, tasks[0].removal)
        found |= zip(asking, rows, strict=True)
    if passing := [index for index, request in requests.items() if request.relevance]:
        from absa.saliency.tokens import relevances

        passes = relevances(
            tasks[0].classifier,
            [tasks[index].example for index in passing],
            [tasks[index].label for index in passing],
            [requests[index].masks[0] for index in passing],
        )
        found |= {at: np.asarray(each.scores) for at, each in zip(passing, passes, strict=True)}
    return found
