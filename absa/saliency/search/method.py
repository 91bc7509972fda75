"""The method `search`."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from absa.base.errors import AbsaError
from absa.models.classifier import ModelError
from absa.records import Floats
from absa.saliency import relevance
from absa.saliency.search.greedy import CANDIDATES, STEPS, Search
from absa.saliency.search.phrases import phrase_scores
from absa.saliency.search.requests import Asking, in_step
from absa.saliency.task import Method, Task, WordScores
from absa.settings.section import Section

# Far below any effect. It only keeps equal scores in the order that was found.
_TIE_BREAK = 1e-10


class Options(Section):
    # None: relevance, if the model gives gradients.
    start: Literal["relevance", "phrases"] | None = None
    phrase_queries: Annotated[int, Field(ge=4)] = 192


def explain(tasks: Sequence[Task], options: Options) -> list[WordScores]:
    first = _relevance(tasks, options)
    searches = [_search(task, scores, options) for task, scores in zip(tasks, first, strict=True)]
    return [
        WordScores(scores, 1 + rows + (found["start"] == "relevance"), found)
        for (scores, found), rows in in_step(tasks, searches)
    ]


def _relevance(tasks: Sequence[Task], options: Options) -> Sequence[Floats | None]:
    # Asking a function would import torch for nothing.
    start = options.start or ("relevance" if hasattr(tasks[0].classifier, "network") else "phrases")
    if start == "relevance":
        try:
            return [each.scores for each in relevance.explain(tasks, None)]
        except AbsaError as error:
            if options.start or isinstance(error, ModelError):
                raise
    return [None] * len(tasks)


def _search(
    task: Task, first: Floats | None, options: Options
) -> Asking[tuple[Floats, dict[str, Any]]]:
    found: dict[str, Any] = {"start": "phrases" if first is None else "relevance"}
    if first is None:
        first = yield from phrase_scores(task, options.phrase_queries)
    search = Search(task)
    order = yield from search.ranking(first, with_relevance=found["start"] == "relevance")
    if task.label == task.probabilities.argmax():
        found["flipping"] = yield from search.fewest(order, alone=False)
        found["keeping"] = yield from search.fewest(order, alone=True)
    # The first scores, dealt out again: a selector then sees how steeply they fall.
    scores = np.empty(len(order))
    scores[order] = np.sort(first)[::-1] - _TIE_BREAK * np.arange(len(order))
    return scores, found


METHOD = Method(
    explain,
    lambda options, words: min(len(STEPS) * (CANDIDATES + 3), 3 + 5 * words),
    Options,
    scale="log-odds",
    hides_words=True,
    seeded=False,
    together=32,
)
