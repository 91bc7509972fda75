"""Whether a method beats random scores on a measure, and which method is best, in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from absa.evaluation.bootstrap import FEWEST_SENTENCES, Bootstrap, Estimate
from absa.records import Floats

CONTROL = "random"
BETTER, WORSE = "better than random", "worse than random"
UNCLEAR, TOO_FEW = "no clear difference", "too few examples to tell"
# A difference below this is rounding in the model's arithmetic.
_NOISE = 1e-3


class Measure(NamedTuple):
    title: str
    meaning: str
    # 1 if more is better, -1 if less is.
    sign: int


MEASURES = {
    "comprehensiveness": Measure(
        "Comprehensiveness", "the probability lost when the rationale is hidden", 1
    ),
    "sufficiency": Measure("Sufficiency", "the probability lost when all else is hidden", -1),
    "token_f1": Measure("Token F1", "the overlap with the human rationale", 1),
    "average_precision": Measure("Average precision", "how high the human's words are ranked", 1),
}


@dataclass(frozen=True, kw_only=True)
class Score:
    """One method on one measure, in percent. The intervals are None with too few sentences."""

    measure: str
    method: str
    examples: int
    mean: float
    low: float | None
    high: float | None
    # This method's mean less that of random scores, on the same examples.
    difference: float
    difference_low: float | None
    difference_high: float | None
    verdict: str


def judge(
    measure: str, values: Mapping[str, Floats], sentences: Sequence[str], seed: int
) -> tuple[list[Score], str]:
    """A score for each method, and a sentence on them all. `values` include the control's."""
    bootstrap = Bootstrap({name: 100 * each for name, each in values.items()}, sentences, seed)
    scores = []
    for method in values:
        own, gap = bootstrap.mean(method), bootstrap.difference(method, CONTROL)
        scores.append(
            Score(
                measure=measure,
                method=method,
                examples=len(sentences),
                **own._asdict(),
                difference=gap.mean,
                difference_low=gap.low,
                difference_high=gap.high,
                verdict="the control" if method == CONTROL else _verdict(gap, MEASURES[measure]),
            )
        )
    return scores, f"{MEASURES[measure].title}: {_in_words(scores, bootstrap, MEASURES[measure])}"


def _verdict(gap: Estimate, measure: Measure) -> str:
    if gap.low is None or gap.high is None:
        return TOO_FEW
    if gap.low <= _NOISE and gap.high >= -_NOISE:
        return UNCLEAR
    return BETTER if gap.low * measure.sign > 0 else WORSE


def _in_words(scores: Sequence[Score], bootstrap: Bootstrap, measure: Measure) -> str:
    if bootstrap.sentences < FEWEST_SENTENCES:
        return (
            f"{TOO_FEW}. It takes {FEWEST_SENTENCES} different sentences, "
            f"and has {bootstrap.sentences}."
        )
    ranked = sorted(scores, key=lambda score: -measure.sign * score.mean)
    better = [score.method for score in ranked if score.verdict == BETTER]
    if not better:
        return "no method is clearly better than random."
    best = ranked[0].method
    close = [
        score.method
        for score in ranked[1:]
        if _verdict(bootstrap.difference(best, score.method), measure) != BETTER
    ]
    sentence = f"{_listed(better)} {'beats' if len(better) == 1 else 'beat'} random"
    if len(ranked) == 2:
        return f"{sentence}."
    if close:
        return f"{sentence}; {best} leads, but is not clearly ahead of {_listed(close)}."
    lead = abs(ranked[0].mean - ranked[1].mean)
    return f"{sentence}; {best} is the best, {lead:.1f} points ahead of {ranked[1].method}."


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
