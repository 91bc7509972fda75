import json
import re

import pytest

from helpers import ROOT
from studies.results import PAGE, TABLES, with_tables

TEXT = PAGE.read_text(encoding="utf-8")


def metrics(study, name):
    return json.loads((ROOT / f"studies/{study}/metrics/{name}.json").read_text())


def gaps_shown(study):
    return {(one, other): gap for one, other, gap, *_ in TABLES[f"gaps-{study}"]()}


def test_the_page_has_the_studies_metrics():
    assert with_tables(TEXT) == TEXT, "run `make results`"
    assert sorted(re.findall(r"<!-- table: (\S+) -->", TEXT)) == sorted(TABLES)


@pytest.mark.parametrize("study", ["semeval16", "restaurants"])
def test_a_stale_table_is_replaced(study):
    page = with_tables(
        f"Before\n<!-- table: retraining-{study} -->\n| stale |\n<!-- end -->\nAfter"
    )
    assert f"| full | {metrics(study, 'roar')['full']['mean']:.1f}" in page
    assert "stale" not in page
    assert page.endswith("|\n<!-- end -->\nAfter")


def test_a_gap_has_the_studys_own_interval_and_verdict():
    shown = gaps_shown("semeval16")
    gaps = metrics("semeval16", "controls")["gaps"]
    assert gaps
    for gap in gaps:
        cell = shown[gap["condition"], gap["control"]]
        assert cell.startswith("{:+.1f} [{:+.1f}, {:+.1f}]".format(*gap["points"]))
        assert cell.endswith("▲") == gap["verdict"].startswith("better")


@pytest.mark.parametrize(
    ("column", "sample"),
    [("Mixed test items", "mixed"), ("All items", "folds"), ("All mixed items", "folds-mixed")],
)
def test_a_gap_on_other_items_stands_in_their_column(column, sample):
    header, *rows = TABLES["gaps-restaurants"]()
    cells = {(row[0], row[1]): row[header.index(column)] for row in rows}
    rivals = metrics("restaurants", "controls")["samples"][sample]["rivals"]
    assert {pair for pair, cell in cells.items() if cell} == {
        (gap["condition"], gap["rival"]) for gap in rivals
    }
    for gap in rivals:
        cell = cells[gap["condition"], gap["rival"]]
        assert cell.startswith("{:+.1f} [{:+.1f}, {:+.1f}]".format(*gap["points"]))


def test_restaurants_shows_only_the_conditions_of_peoples_words():
    _, *rows = TABLES["retraining-restaurants"]()
    assert {row[0] for row in rows} == set(metrics("restaurants", "roar"))
    assert "keep-lime-25" in metrics("restaurants", "evaluator")["rows"]


def test_an_effect_takes_each_measure_from_its_own_set():
    header, *rows = TABLES["effects-sst"]()
    shown = next(dict(zip(header, row, strict=True)) for row in rows if "all together" in row[0])
    effects = metrics("sst", "measures")["effects"]
    for column, examples, measure in [("Token F1", "people", "token_f1"), ("MAP", "pairs", "map")]:
        overall = next(effect for effect in effects[examples] if not effect["level"])
        mean, low, high = overall["points"][measure]
        assert shown[column].startswith(f"{mean:+.1f} ± {(high - low) / 2:.1f}")
        assert shown[column].endswith("▲") == overall["verdicts"][measure].startswith("better")
