from dataclasses import replace

import pytest

from absa.study.evaluate.accuracy import accuracy_rows
from helpers import example


def test_a_model_that_ignores_the_aspect_is_shown_up():
    mixed, plain = example("great tea , great cake , awful soup"), example("great")
    opinions = [
        replace(mixed, id="tea", sentence="1", aspect="tea", label="positive"),
        replace(mixed, id="cake", sentence="1", aspect="cake", label="positive"),
        replace(mixed, id="soup", sentence="1", aspect="soup", label="negative"),
        replace(plain, id="all", sentence="2", aspect="all", label="positive"),
        replace(plain, id="copy", sentence="3", aspect="all", label="negative", original="all"),
    ]
    answers = {"blind": {1: ["positive"] * 5}, "right": {1: [each.label for each in opinions]}}
    table = accuracy_rows(answers, opinions)
    blind, right = table["blind"], table["right"]
    assert (blind["mixed"]["items"], blind["mixed"]["blind"]) == (3, 66.67)
    assert (blind["mixed"]["accuracy"][0], right["mixed"]["accuracy"][0]) == (66.67, 100)
    assert blind["macro_f1"]["mean"] == pytest.approx((75 + 0) / 2)
    assert (blind["with_copies"]["mean"], right["with_copies"]["mean"]) == (50, 100)
    assert blind["on_originals"][0] == 75
    assert "mixed" not in accuracy_rows({"one": {1: ["positive"]}}, opinions[:1])["one"]
