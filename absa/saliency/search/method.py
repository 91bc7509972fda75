"""The method `search`."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from absa.base.errors import AbsaError
from absa.models.classifier import Classifier, ModelError
from absa.records import Example, Floats
from absa.saliency import relevance
from absa.saliency.search.greedy import CANDIDATES, STEPS, Search
from absa.saliency.search.phrases import phrase_scores
from absa.saliency.search.requests import Asking, in_step
from absa.saliency.task import Method, Pass, Task, WordScores
from absa.settings.section import Section

# Far below any effect. It only keeps equal scores in the order that was found.
_TIE_BREAK = 1e-10


class Options(Section):
    # None: relevance, if the model gives gradients.
    start: Literal["relevance", "phrases"] | None = None
    phrase_queries: Annotated[int, Field(ge=4)] = 192


def explain(tasks: Sequence[Task], options: Options) -> list[WordScores]:
    searches = in_step(tasks, [_search(task, options) for task in tasks])
    return [WordScores(scores, 1 + rows, found) for (scores, found), rows in searches]


def _first_pass(
    classifier: Classifier, examples: Sequence[Example], label: int | None, options: Options
) -> list[Pass] | None:
    # Asking a function would import torch for nothing.
    start = options.start or ("relevance" if hasattr(classifier, "network") else "phrases")
    if start == "relevance":
        try:
            return relevance.first_pass(classifier, examples, label, None)
        except AbsaError as error:
            if options.start or isinstance(error, ModelError):
                raise
    return None


def _search(task: Task, options: Options) -> Asking[tuple[Floats, dict[str, Any]]]:
    first = task.first_scores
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
    first_pass=_first_pass,
)
