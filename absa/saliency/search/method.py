"""The method `search` takes first scores, ranks the words, and checks what the best ones do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from absa.saliency.search.claims import fewest_words
from absa.saliency.search.greedy import Search
from absa.saliency.search.phrases import Phrases
from absa.saliency.search.requests import ScoreRequest, SearchRoutine, run_together
from absa.saliency.task import Method, Task, WordScores, has_gradients
from absa.settings.section import Section

# With gradients, about so many rows go to the model for a text.
_ROWS = 28


class SearchOptions(Section):
    # None: gated-gradient, if the model gives gradients.
    start: Literal["gated-gradient", "relevance", "phrases"] | None = None
    phrase_queries: Annotated[int, Field(ge=4)] = 192
    # Whether to find the fewest words that change the label, and that keep it.
    check: bool = True


def explain(tasks: Sequence[Task], options: SearchOptions) -> list[WordScores]:
    start = options.start
    if start is None:
        start = (
            "gated-gradient" if has_gradients(tasks[0].classifier, tasks[0].example) else "phrases"
        )
    searches = run_together(tasks, [_search(task, start, options) for task in tasks], start)
    return [replace(found, queries=found.queries + rows) for found, rows in searches]


def _search(task: Task, start: str, options: SearchOptions) -> SearchRoutine[WordScores]:
    if start == "phrases":
        phrases = Phrases(task)
        estimates = yield from phrases.estimates(options.phrase_queries)
        order = yield from Search(task, estimates, with_gradients=False).ranking()
        scores = yield from phrases.own_scores(order)
    else:
        scores = yield ScoreRequest(np.ones(len(task.seen), dtype=bool))
        order = yield from Search(task, scores, with_gradients=True).ranking()
    ranking = tuple(task.seen[word] for word in order)
    diagnostics: dict[str, Any] = {"start": start}
    if options.check and task.label == task.prediction:
        diagnostics["flipping"] = yield from fewest_words(task, ranking, alone=False)
        diagnostics["keeping"] = yield from fewest_words(task, ranking, alone=True)
    return WordScores(scores, 1, diagnostics, ranking)


SEARCH = Method(
    explain,
    lambda options, words: min(_ROWS, 3 + 5 * words),
    SearchOptions,
    scale="log-odds",
    hides_words=True,
    seeded=False,
    examples_at_once=32,
)
