"""The lowest and the highest AOPC that a beam search reaches on a text (Edin et al.)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from absa.jobs.memo import Memo
from absa.models.model import Model
from absa.rationales.ranking import Ranked, rationale_size
from absa.records import Example, Floats, Mask
from absa.saliency.search.requests import log_odds

AOPC_THOUSANDTHS = (10, 50, 100, 200, 500)
# Methods lie near the good end, so that is where a miss would show.
_BEAM_FOR_BEST, _BEAM_FOR_WORST = 3, 1
_CANDIDATES = 24
# A set grows by one word at a time, and by this share once that is more.
_GROWTH = 0.25
# Where the probability has saturated, the log-odds still tell sets apart.
_WEIGHT_LOG_ODDS = 0.01


@dataclass(frozen=True)
class Limits:
    """The worst and the best value of each measure."""

    comprehensiveness: tuple[float, float]
    sufficiency: tuple[float, float]


def aopc_sizes(words: int) -> list[int]:
    return [int(rationale_size(words, each, "up")) for each in AOPC_THOUSANDTHS]


def limit_finder() -> Callable[[Model, Ranked], Limits]:
    """All methods share a text's limits, and a later run finds them in the job store."""
    memos = cache(lambda model: Memo(model.fingerprint))

    @cache
    def find(model: Model, example: Example, label: str) -> Limits:
        call = partial(search_limits, model, example, label)
        return memos(model).records(search_limits, [example, label], lambda: [call()], Limits)[0]

    return lambda model, ranked: find(model, ranked.example, ranked.saliency.for_label)


def search_limits(model: Model, example: Example, label: str) -> Limits:
    seen, column = model.classifier.words_seen(example), model.labels.index(label)
    known: dict[bytes, float] = {}

    def ask(masks: Mask) -> Floats:
        if new := {row.tobytes(): row for row in masks if row.tobytes() not in known}:
            answers = model.probabilities(example, [*new.values()])[:, column]
            known.update(zip(new, answers.tolist(), strict=True))
        return np.array([known[row.tobytes()] for row in masks])

    single = np.eye(len(example.words), dtype=bool)[seen]
    [whole] = ask(np.ones((1, len(example.words)), dtype=bool))
    best_first = single[np.argsort(log_odds(ask(~single)) - log_odds(ask(single)), kind="stable")]
    worst_first, sizes = best_first[::-1], aopc_sizes(len(seen))
    return Limits(
        (
            whole - _beam(lambda sets: ask(~sets), 1, worst_first, sizes, _BEAM_FOR_WORST),
            whole - _beam(lambda sets: ask(~sets), -1, best_first, sizes, _BEAM_FOR_BEST),
        ),
        (
            whole - _beam(ask, -1, worst_first, sizes, _BEAM_FOR_WORST),
            whole - _beam(ask, 1, best_first, sizes, _BEAM_FOR_BEST),
        ),
    )


def _beam(
    ask: Callable[[Mask], Floats], sign: int, words: Mask, sizes: Sequence[int], width: int
) -> float:
    """The highest mean answer over nested sets of these sizes, or with sign -1 the lowest.

    `words` has a row for each word, the most promising first.
    """
    beam, size = [(np.zeros(words.shape[1], dtype=bool), 0.0)], 0
    while size < sizes[-1]:
        added = min(math.ceil(_GROWTH * size) or 1, min(s for s in sizes if s > size) - size)
        size += added
        grown: dict[bytes, tuple[Mask, float]] = {}
        # A set that two paths reach keeps the better one's sum.
        for taken, total in sorted(beam, key=lambda state: sign * state[1]):
            rest = words[~(words & taken).any(axis=1)]
            for start in range(0, len(rest) - added + 1, added)[:_CANDIDATES]:
                candidate = taken | rest[start : start + added].any(axis=0)
                grown[candidate.tobytes()] = candidate, total
        sets, totals = map(np.array, zip(*grown.values(), strict=True))
        answers = ask(sets)
        totals = totals + sizes.count(size) * answers
        ahead = sum(each > size for each in sizes)
        outlook = sign * (totals + ahead * (answers + _WEIGHT_LOG_ODDS * log_odds(answers)))
        beam = [(sets[at], totals[at]) for at in np.argsort(-outlook, kind="stable")[:width]]
    return float(beam[0][1]) / len(sizes)
