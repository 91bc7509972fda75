import json
import re

import pytest

from helpers import ROOT
from studies.results import PAGE, TABLES, is_resolved, training_noise, with_tables

TEXT = PAGE.read_text(encoding="utf-8")


def test_the_page_has_the_studies_metrics():
    assert with_tables(TEXT) == TEXT, "run `make results`"
    assert sorted(re.findall(r"<!-- table: (\S+) -->", TEXT)) == sorted(TABLES)


def test_a_stale_table_is_replaced():
    full = json.loads((ROOT / "studies/semeval16/metrics/roar.json").read_text())["full"]["mean"]
    page = with_tables("Before\n<!-- table: retraining -->\n| stale |\n<!-- end -->\nAfter")
    assert f"| full | {full:.1f}" in page
    assert "stale" not in page
    assert page.endswith("|\n<!-- end -->\nAfter")


@pytest.mark.parametrize(
    ("points", "noise", "resolved"),
    [
        ([3.0, 1.0, 5.0], 1.4, True),
        ([-3.0, -5.0, -1.0], 1.4, True),
        ([3.0, 1.0, 5.0], 1.5, False),
        ([3.0, -0.1, 6.1], 0.1, False),
    ],
)
def test_a_gap_must_clear_both_its_interval_and_the_noise_of_training(points, noise, resolved):
    assert is_resolved(points, noise) is resolved


def test_a_gap_with_one_seed_gets_the_largest_spread_of_like_runs():
    a, b, _, d = alike = [{"std": std} for std in (0.5, 0.8, 2.0, None)]
    assert training_noise({"std": 0.3}, (a, b), alike) == 0.8
    assert training_noise({"std": 1.1}, (a, b), alike) == 1.1
    assert training_noise({"std": None}, (a, d), alike) == 2.0
