"""Say in plain words what a comparison shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from pandas import DataFrame

from absa.evaluation.case import Measure
from absa.evaluation.compare import FEWEST_SENTENCES, Compared, Difference, compare
from absa.settings.names import CONTROL, baselines

UNCLEAR, TOO_FEW = "no clear difference", "too few examples to tell"


@dataclass(frozen=True, kw_only=True)
class Score:
    """This is one method's figure on one measure. Intervals are None with too few sentences."""

    measure: str
    method: str
    # None for a measure of the whole ranking.
    length: float | None
    examples: int
    mean: float
    low: float | None
    high: float | None
    # This method's mean less that of random scores, on the same examples.
    difference: float
    difference_low: float | None
    difference_high: float | None
    verdict: str


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """This is one method's figure less another's, on the same examples."""

    measure: str
    length: float | None
    method: str
    other: str
    difference: float
    low: float | None
    high: float | None
    verdict: str


def verdict(difference: Difference, sign: int, other: str) -> str:
    """Put a difference in words. `sign` is 1 if more is better, -1 if less, and 0 if neither."""
    if difference.direction is None:
        return TOO_FEW
    if difference.direction == 0:
        return UNCLEAR
    if sign == 0:
        return f"higher than {other}" if difference.direction > 0 else f"lower than {other}"
    return f"better than {other}" if difference.direction == sign else f"worse than {other}"


def judge(
    values: DataFrame, measures: Mapping[str, Measure], *, trainings: bool
) -> tuple[list[Score], list[Comparison], list[str]]:
    """Return each method's scores, every pair's comparison, and a sentence on each measure."""
    scores, sentences = [], []
    comparisons: list[Comparison] = []
    order = list(measures)
    bounds = {name: measure.bounds for name, measure in measures.items()}
    table = compare(values, trainings=trainings, bounds=bounds)
    for each in sorted(table, key=lambda each: order.index(each.measure)):
        if CONTROL not in each.means:
            continue
        measure = measures[each.measure]
        named = permutations(each.means, 2)
        pairs = {pair: _comparison(each, *pair, measure.sign) for pair in named}
        comparisons += pairs.values()
        scores += [_score(each, method, pairs.get((method, CONTROL))) for method in each.means]
        several = each.length is not None and values["length"].nunique() > 1
        if measure.sign and len(each.means) > 1:
            title = f"{measure.title} at {each.length:g}%" if several else measure.title
            sentences.append(f"{title}: {in_words(each, measure.sign)}")
    return scores, comparisons, sentences


def _comparison(compared: Compared, one: str, other: str, sign: int) -> Comparison:
    gap = compared.less(one, other)
    return Comparison(
        measure=compared.measure,
        length=compared.length,
        method=one,
        other=other,
        difference=gap.estimate.mean,
        low=gap.estimate.low,
        high=gap.estimate.high,
        verdict=verdict(gap, sign, other),
    )


def _score(compared: Compared, method: str, gap: Comparison | None) -> Score:
    own = compared.means[method]
    zero = None if own.low is None else 0.0
    return Score(
        measure=compared.measure,
        method=method,
        length=compared.length,
        examples=compared.examples,
        **own._asdict(),
        difference=gap.difference if gap else 0.0,
        difference_low=gap.low if gap else zero,
        difference_high=gap.high if gap else zero,
        verdict=gap.verdict if gap else "the control",
    )


def in_words(compared: Compared, sign: int) -> str:
    if compared.sentences < FEWEST_SENTENCES:
        return (
            f"{TOO_FEW}. It takes {FEWEST_SENTENCES} different sentences, "
            f"and has {compared.sentences}."
        )

    def beats(one: str, other: str) -> bool:
        return one != other and compared.less(one, other).direction == sign

    ranked = sorted(compared.means, key=lambda method: -sign * compared.means[method].mean)
    better = [method for method in ranked if beats(method, CONTROL)]
    if not better:
        return "no method is clearly better than random."
    best, second, *_ = ranked
    parts = [f"{join_with_and(better)} {'beats' if len(better) == 1 else 'beat'} random"]
    if close := [method for method in ranked[1:] if not beats(best, method)]:
        parts.append(f"{best} leads, but is not clearly ahead of {join_with_and(close)}")
    elif len(ranked) > 2:
        lead = abs(compared.less(best, second).estimate.mean)
        parts.append(f"{best} is the best, {lead:.3g} ahead of {second}")
    for method in better:
        groups_alone = baselines(method).get("random_asw")
        if groups_alone and not beats(method, groups_alone):
            parts.append(f"{method} is not clearly better than its groups alone ({groups_alone})")
    return f"{'; '.join(parts)}."


def join_with_and(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
