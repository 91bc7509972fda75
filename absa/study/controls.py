"""Retrained models against their controls and their rivals, with intervals over test sentences."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from absa.data.words import text_key
from absa.evaluation.bootstrap import Bootstrap
from absa.evaluation.statistics import spread
from absa.records import Example, Floats
from absa.settings.data import TEST
from absa.settings.names import BASE_METHODS, MATCHED, Condition, parse_method
from absa.study import layout
from absa.study.accuracy import right_answers
from absa.study.plan import Retraining, row_names


def control_tables(
    runs: Sequence[Retraining], sets: Mapping[str, Sequence[Example]]
) -> dict[str, Any]:
    controls = _Controls(runs, sets.get(TEST, ()))
    return {
        "areas": list(controls.areas()),
        "gaps": list(controls.gaps()),
        "rivals": list(controls.rivals()),
    }


class _Controls:
    """Each figure is a weighted sum of differences in accuracy, on the seeds that both have."""

    def __init__(self, runs: Sequence[Retraining], test: Sequence[Example]) -> None:
        self._rows, self._test = row_names(runs), test

    def areas(self) -> Iterator[dict[str, Any]]:
        """Between a method's curve and random's, which meet at 0 and 100%, as a mean height."""
        curves: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
        for name, control, condition in self._pairs():
            if 0 < (length := condition.thousandths or 0) < 1000 and condition.action != "pattern":
                curves[name.rpartition("-")[0]][length] = name, control
        for curve, pairs in curves.items():
            lengths = sorted(pairs)
            weights = dict(
                zip((pairs[n] for n in lengths), trapezoid_weights(lengths), strict=True)
            )
            if figures := self._figures(weights):
                yield {"curve": curve, "lengths": [n / 10 for n in lengths], **figures}

    def gaps(self) -> Iterator[dict[str, Any]]:
        for name, control, _ in self._pairs():
            if figures := self._figures({(name, control): 1.0}):
                yield {"condition": name, "control": control, **figures}

    def rivals(self) -> Iterator[dict[str, Any]]:
        for (name, (run, *_)), (rival, (other, *_)) in permutations(self._rows.items(), 2):
            is_pair = run.classifier == other.classifier and is_rival(
                run.condition, other.condition
            )
            if is_pair and (figures := self._figures({(name, rival): 1.0})):
                yield {"condition": name, "rival": rival, **figures}

    def _pairs(self) -> Iterator[tuple[str, str, Condition]]:
        for name, (run, *_) in self._rows.items():
            prefix = name.removesuffix(run.condition.name)
            control = _control(run.condition)
            if control is not None and prefix + control in self._rows:
                yield name, prefix + control, run.condition

    def _figures(self, weights: Mapping[tuple[str, str], float]) -> dict[str, Any]:
        names = {name for pair in weights for name in pair}
        seeds = sorted(set.intersection(*({run.seed for run in self._rows[n]} for n in names)))
        if not seeds:
            return {}
        right = {name: self._right(name, seeds) for name in names}
        points = 100 * np.sum([w * (right[a] - right[b]) for (a, b), w in weights.items()], axis=0)
        sentences = [text_key(example.text) for example in self._test]
        estimate = Bootstrap({"": points.mean(axis=0)}, sentences, seed=0).mean("")
        deviation = spread(points.mean(axis=1).tolist())
        return {
            "points": estimate.rounded(),
            "seeds": seeds,
            "std": None if deviation is None else round(deviation, 2),
        }

    def _right(self, name: str, seeds: Sequence[int]) -> Floats:
        """[seed, item]"""
        classifier, _, condition, _ = self._rows[name][0]
        folders = (layout.retrained_folder(classifier, seed, condition.name) for seed in seeds)
        return np.array([right_answers(folder, TEST, self._test) for folder in folders], float)


def trapezoid_weights(thousandths: Sequence[int]) -> list[float]:
    """For the mean over 0 to 1,000 of a line through these points, that is 0 at both ends."""
    ends = [0, *thousandths, 1000]
    return [(after - before) / 2000 for before, after in zip(ends, ends[2:], strict=False)]


def is_rival(condition: Condition, other: Condition) -> bool:
    """People's words are set against the whole text, and aggregation against the method alone.

    Of two plain methods that choose alike, the later in BASE_METHODS is set against the earlier.
    """
    if condition.matched or other.matched or condition.action == "pattern":
        return False
    if condition.method is None or other.method is None:
        return bool(condition.human) and (condition.action, other.action) == ("keep", "full")
    if replace(condition, name=other.name, method=other.method) != other:
        return False
    method, rival = parse_method(condition.method), parse_method(other.method)
    if rival.extractor is not None or other.name == _control(condition):
        return False
    if method.extractor is not None:
        return method.base == rival.base
    return rival.base != "random" and BASE_METHODS.index(rival.base) < BASE_METHODS.index(
        method.base
    )


def _control(condition: Condition) -> str | None:
    """A pattern is set against no words, and chosen words against as many random ones."""
    if condition.action == "pattern":
        return "none"
    if condition.matched or condition.action in ("full", "none"):
        return None
    action = "keep" if condition.action == "keep" else "drop"
    if condition.thousandths is None:
        return f"{action}-{MATCHED}{condition.name.partition('-')[2]}"
    length = condition.name.rpartition("-")[2]
    return None if condition.method == "random" else f"{action}-random-{length}"
