"""Find the fewest words that change or keep the label, checked on texts with words deleted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from absa.data.words import split_words, words_at
from absa.models.classifier import Query, keep_all, keep_only, predicted
from absa.models.masked_text import masked_texts
from absa.saliency.search.requests import ProbabilityRequest, SearchRoutine
from absa.saliency.task import Task

# The `words`, the `text` that the model was given, and the label's `probability` on it.
Claim = dict[str, Any]
# From one try to the next, so many times as many words are taken.
_GROWTH = 3
# A claim about more words than this is read for its size, which need only be within a factor.
_EXACT_UP_TO, _FACTOR = 12, 1.5


def fewest_words(task: Task, ranking: Sequence[int], *, alone: bool) -> SearchRoutine[Claim | None]:
    """Find a short top of the ranking that keeps the label alone, or whose deletion changes it."""
    # Something must be left to give the model.
    most = len(ranking) if alone else min(len(ranking), len(task.example.words) - 1)
    too_few, claim = 0, None
    while claim is None and too_few < most:
        enough = min(max(_GROWTH * too_few, 1), most)
        claim = yield from _checked_claim(task, ranking[:enough], alone)
        if claim is None:
            too_few = enough
    while claim and len(claim["words"]) > _close_enough(too_few):
        middle = (too_few + len(claim["words"])) // 2
        if shorter := (yield from _checked_claim(task, ranking[:middle], alone)):
            claim = shorter
        else:
            too_few = middle
    return claim


def _close_enough(too_few: int) -> float:
    return too_few + 1 if too_few < _EXACT_UP_TO else _FACTOR * too_few


def _checked_claim(task: Task, words: Sequence[int], alone: bool) -> SearchRoutine[Claim | None]:
    """Return the claim about these words if the model bears it out, and otherwise None.

    The edited text is split and cut anew, since words past the model's limit may now reach it.
    """
    chosen = keep_only(task.example, tuple(words))
    [text] = masked_texts(task.example, np.array([chosen if alone else ~chosen]), None)
    text = text.strip()
    offsets = split_words(text)
    pasted = replace(
        task.example,
        text=text,
        words=words_at(text, offsets),
        offsets=offsets,
        rationales=(),
        target=(),
    )
    [row] = yield ProbabilityRequest(Query(pasted, keep_all(pasted)[None]))
    label_stays = predicted(task.classifier, row) == task.label
    holds = label_stays if alone else not label_stays
    if not holds:
        return None
    return {"words": sorted(words), "text": text, "probability": float(row[task.label])}
