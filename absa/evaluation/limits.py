"""Find the lowest and the highest AOPC of any order of a text's words (Edin et al. 2024)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from absa.base.errors import AbsaError
from absa.jobs.job import Memo
from absa.models.model import Model
from absa.rationales.ranking import Ranked
from absa.records import Example, Indices

# As in Edin et al.'s package: every order of up to ten words, and for more a beam of five.
_MOST_EXACT, _BEAM = 10, 5
# The cost grows with the square of the words, and is 50,000 queries here.
_MOST_WORDS = 100


@dataclass(frozen=True)
class Limits:
    """This is the range of the mean probability lost as words are hidden one after another."""

    low: float
    high: float


def limit_queries(example: Example, words: int) -> int:
    """Return about how many queries the limits take, or refuse a text with too many seen words."""
    if words > _MOST_WORDS:
        raise AbsaError(
            f"{example.id} has {words} words, and naopc takes at most {_MOST_WORDS}: its cost "
            "grows with their square. Leave out such texts, or use the measures "
            "aopc_comprehensiveness and aopc_sufficiency."
        )
    return 2**words if words <= _MOST_EXACT else _BEAM * words**2


def limit_finder() -> Callable[[Model, Ranked], Limits]:
    """Return a function that finds a text's limits once, and keeps them in the job store."""
    memos = cache(lambda model: Memo(model.fingerprint))

    @cache
    def find(model: Model, example: Example, label: str) -> Limits:
        call = partial(search_limits, model, example, label)
        return memos(model).records(search_limits, [example, label], lambda: [call()], Limits)[0]

    return lambda model, ranked: find(model, ranked.example, ranked.saliency.for_label)


def search_limits(model: Model, example: Example, label: str) -> Limits:
    """Hide one more word at each step, and go on from the orders with the most extreme sums."""
    seen, column = model.classifier.words_seen(example), model.labels.index(label)
    width = None if len(seen) <= _MOST_EXACT else _BEAM

    def ask(hidden: list[Indices]) -> dict[Indices, float]:
        masks = np.ones((len(hidden), len(example.words)), dtype=bool)
        for mask, words in zip(masks, hidden, strict=True):
            mask[list(words)] = False
        answers = model.probabilities(example, masks)[:, column]
        return dict(zip(hidden, answers.tolist(), strict=True))

    whole = ask([()])[()]
    # For each direction, the best sum so far of each set of hidden words. Of two orders that hide
    # the same set, only the better can lead to the limit.
    beams: dict[int, dict[Indices, float]] = {-1: {(): 0.0}, 1: {(): 0.0}}
    for _ in seen:
        grown = {sign: _grown(beam, seen) for sign, beam in beams.items()}
        answers = ask(list(grown[-1] | grown[1]))
        for sign, sums in grown.items():
            for hidden in sums:
                sums[hidden] += sign * (whole - answers[hidden])
            best = sorted(sums, key=sums.__getitem__, reverse=True)[:width]
            beams[sign] = {hidden: sums[hidden] for hidden in best}
    return Limits(-max(beams[-1].values()) / len(seen), max(beams[1].values()) / len(seen))


def _grown(beam: dict[Indices, float], words: range) -> dict[Indices, float]:
    """Return each set with one more word, and the best sum of the sets that lead to it."""
    grown: dict[Indices, float] = {}
    for hidden, total in beam.items():
        for word in words:
            if word not in hidden:
                larger = tuple(sorted((*hidden, word)))
                grown[larger] = max(total, grown.get(larger, total))
    return grown
