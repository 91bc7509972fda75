"""From scores to a ranking, and from a ranking to a rationale."""

from collections.abc import Sequence

import numpy as np

from absa.base.seeding import generator
from absa.records import Floats, Indices, Ints, Saliency
from absa.settings.names import parse_method
from absa.settings.rationale import Ranking, Rounding


def rationale_size(words: int, thousandths: int | Ints, rounding: Rounding) -> Ints:
    """In integers, because a half must round up and 0.1 * 30 must not exceed 3."""
    return np.asarray((words * thousandths + (500 if rounding == "nearest" else 999)) // 1000)


def rank(scores: Sequence[float], ties: str, example_id: str) -> Indices:
    """Word indices, the highest score first."""
    places = np.arange(len(scores))
    if ties == "random":
        places = generator("ties", example_id).permutation(places)
    order = np.lexsort((-places if ties == "later" else places, -np.asarray(scores)))
    return tuple(order.tolist())


def strengths(saliency: Saliency, settings: Ranking) -> Floats:
    """Aggregated scores keep their sign: aggregation raises a word by making its score larger."""
    by_size = settings.sign == "absolute" and parse_method(saliency.method).extractor is None
    return np.abs(saliency.scores) if by_size else np.array(saliency.scores)


def ranking(saliency: Saliency, settings: Ranking) -> Indices:
    return rank(strengths(saliency, settings).tolist(), settings.ties, saliency.id)


def top_words(ranked: Indices, thousandths: int, rounding: Rounding) -> Indices:
    """A share of the ranked words, in the order of the text."""
    return tuple(sorted(ranked[: int(rationale_size(len(ranked), thousandths, rounding))]))
