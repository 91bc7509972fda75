from itertools import product

import numpy as np
import pytest

from absa.evaluation.frame import long_frame, row
from absa.evaluation.measures.table import MEASURES
from absa.study.evaluate.effects import contrasts, effect_rows
from helpers import example

EXAMPLES = [example(f"text {n}", id=str(n)) for n in range(40)]
LEVELS = {"random": 0, "attention": 10, "lime": 30}
# What aggregation adds is the sum of one part for each factor.
PARTS = {"lstm": 0, "bert": 4, "attention": 1, "lime": 3, "random": 50, "rules": 0, "tagger": 6}


def frame(classifier, order):
    rows, noise = [], np.random.default_rng(len(order))
    for (base, level), groups in product(LEVELS.items(), (None, "rules", "tagger")):
        gain = PARTS[classifier] + PARTS[base] + PARTS[groups] if groups else 0
        name = f"{base}+asw.{groups}" if groups else base
        # The examples differ far more than the methods, so only paired intervals are narrow.
        rows += [
            row(
                name,
                1,
                "sufficiency",
                each,
                99 * int(each.id) + level + gain + noise.normal(0, 0.1),
            )
            for each in order
        ]
    return long_frame(rows)


def test_planted_effects_are_found():
    values = {"lstm": frame("lstm", EXAMPLES), "bert": frame("bert", EXAMPLES[::-1])}
    rows = effect_rows(values, EXAMPLES, {"sufficiency": MEASURES["sufficiency"]})
    found = {(each["of"], each["level"], each["less"]): each for each in rows}
    expected = {
        ("method", "lime", "attention"): 20,
        ("aggregation", None, None): 7,
        ("aggregation", "lstm", None): 5,
        ("aggregation", "bert", None): 9,
        ("aggregation", "bert", "lstm"): 4,
        ("aggregation", "attention", None): 6,
        ("aggregation", "lime", None): 8,
        ("aggregation", "lime", "attention"): 2,
        ("aggregation", "+asw.rules", None): 4,
        ("aggregation", "+asw.tagger", None): 10,
        ("aggregation", "+asw.tagger", "+asw.rules"): 6,
    }
    assert list(found) == list(expected)
    for effect, points in expected.items():
        assert found[effect]["points"]["sufficiency"] == pytest.approx([points] * 3, abs=0.2)
    assert found["aggregation", None, None]["verdicts"] == {
        "sufficiency": "worse than no aggregation"
    }


def test_two_kinds_of_groups_are_compared_on_the_methods_that_have_both():
    methods = ["gradient", "gradient+asw.all", "lime", "lime+asw.all", "lime+asw.own"]
    found = dict(contrasts(["m"], methods))
    assert found["aggregation", "+asw.own", "+asw.all"] == {
        "m/lime+asw.own": 1,
        "m/lime+asw.all": -1,
    }


def test_one_method_has_no_effects():
    assert not list(contrasts(["a", "b"], ["random", "lime", "random+asw"]))
