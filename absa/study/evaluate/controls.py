"""Compare each condition's accuracy with its control's, and with its rivals'."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any, NamedTuple

from pandas import DataFrame

from absa.evaluation.compare import Compared, ContrastWeights, compare
from absa.evaluation.statistics import PERCENT
from absa.evaluation.verdicts import verdict
from absa.saliency.methods import METHODS
from absa.settings.names import CONTROL, MATCHED, Condition, baselines, parse_method
from absa.study.plan import Retraining, row_names

# Whether a higher accuracy speaks for the words that a condition chose.
_SIGNS = {"keep": 1, "drop": -1, "recursive": -1, "pattern": 0}
# Do people's words hold all that the text tells, and do those of its other opinions count?
_HUMAN_PAIRS = {
    ("keep-human", "full"),
    ("keep-union", "full"),
    ("drop-human", "none"),
    ("drop-union", "none"),
    ("keep-union", "keep-human"),
    ("drop-union", "drop-human"),
}


class _Gap(NamedTuple):
    table: str
    names: dict[str, Any]
    contrast: ContrastWeights
    condition: Condition
    other: str


def compare_accuracy(frame: DataFrame, contrasts: Mapping[Any, ContrastWeights]) -> Compared:
    [found] = compare(frame, contrasts, bounds={"accuracy": PERCENT})
    return found


def control_tables(runs: Sequence[Retraining], accuracy: DataFrame) -> dict[str, Any]:
    """Return the areas, gaps and rivals of the frame's conditions. Intervals hold together."""
    seeds = {name: set(rows["seed"]) for name, rows in accuracy.groupby("method")}
    conditions = {name: each[0] for name, each in row_names(runs).items() if name in seeds}
    asked = [
        gap
        for gap in (*_areas(conditions), *_gaps(conditions), *_rivals(conditions))
        if set.intersection(*(seeds[name] for name in gap.contrast))
    ]
    tables: dict[str, Any] = {"areas": [], "gaps": [], "rivals": []}
    if not asked:
        return tables
    found = compare_accuracy(accuracy, dict(enumerate(gap.contrast for gap in asked)))
    for gap, difference in zip(asked, found.differences.values(), strict=True):
        figures = {
            "points": difference.estimate.rounded(),
            "seeds": difference.seeds,
            "std": None if difference.std is None else round(difference.std, 2),
            "verdict": verdict(difference, _SIGNS[gap.condition.action], gap.other),
        }
        tables[gap.table].append(gap.names | figures)
    return tables


def _gaps(conditions: Mapping[str, Retraining]) -> Iterator[_Gap]:
    for name, run in conditions.items():
        own_control = _control(run.condition)
        if own_control is None:
            continue
        control = name.removesuffix(run.condition.name) + own_control
        if control in conditions:
            names = {"condition": name, "control": control}
            yield _Gap("gaps", names, {name: 1, control: -1}, run.condition, control)


def _rivals(conditions: Mapping[str, Retraining]) -> Iterator[_Gap]:
    for (name, run), (other, second) in permutations(conditions.items(), 2):
        if run.classifier == second.classifier and is_pair(run.condition, second.condition):
            names = {"condition": name, "rival": other}
            yield _Gap("rivals", names, {name: 1, other: -1}, run.condition, other)


def _areas(conditions: Mapping[str, Retraining]) -> Iterator[_Gap]:
    """Yield the mean height between each method's curve and random's, which meet at both ends."""
    curves: dict[str, dict[int, _Gap]] = defaultdict(dict)
    for gap in _gaps(conditions):
        length = gap.condition.thousandths or 0
        if 0 < length < 1000 and gap.condition.action != "pattern":
            curves[gap.names["condition"].rpartition("-")[0]][length] = gap
    for curve, gaps in curves.items():
        lengths = sorted(gaps)
        contrast = {
            name: sign * weight
            for length, weight in zip(lengths, trapezoid_weights(lengths), strict=True)
            for name, sign in gaps[length].contrast.items()
        }
        names = {"curve": curve, "lengths": [length / 10 for length in lengths]}
        yield _Gap("areas", names, contrast, gaps[lengths[0]].condition, CONTROL)


def trapezoid_weights(thousandths: Sequence[int]) -> list[float]:
    """Return each point's weight in the mean of a line that is 0 at both 0 and 1,000."""
    ends = [0, *thousandths, 1000]
    return [(after - before) / 2000 for before, after in zip(ends, ends[2:], strict=False)]


def is_pair(condition: Condition, other: Condition) -> bool:
    """Say whether the two differ in one thing, and the second is not the first's control.

    An aggregated method is set against the method alone, its groups alone and other groups, and a
    plain method against those before it in the table.
    """
    if condition.matched or other.matched or condition.action == "pattern":
        return False
    if condition.method is None or other.method is None:
        return (condition.name, other.name) in _HUMAN_PAIRS
    if replace(condition, name=other.name, method=other.method) != other:
        return False
    if parse_method(condition.method).extractor is not None:
        return other.method in baselines(condition.method, [other.method]).values() and (
            other.name != _control(condition)
        )
    if other.method == CONTROL or parse_method(other.method).extractor is not None:
        return False
    order = [*METHODS, *sorted([condition.method, other.method])]
    return order.index(other.method) < order.index(condition.method)


def _control(condition: Condition) -> str | None:
    """Name the control: no words for a pattern, and as many random words for chosen ones."""
    if condition.action == "pattern":
        return "none"
    if condition.matched or condition.action in ("full", "none"):
        return None
    action = "keep" if condition.action == "keep" else "drop"
    if condition.thousandths is None:
        return f"{action}-{MATCHED}{condition.name.partition('-')[2]}"
    length = condition.name.rpartition("-")[2]
    return None if condition.method == "random" else f"{action}-random-{length}"
