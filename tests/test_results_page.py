import json
import re

from helpers import ROOT
from studies.results import PAGE, TABLES, with_tables

TEXT = PAGE.read_text(encoding="utf-8")


def restaurants(name):
    return json.loads((ROOT / f"studies/restaurants/metrics/{name}.json").read_text())


def test_the_page_has_the_studies_metrics():
    assert with_tables(TEXT) == TEXT, "run `make results`"
    assert sorted(re.findall(r"<!-- table: (\S+) -->", TEXT)) == sorted(TABLES)


def test_a_stale_table_is_replaced():
    page = with_tables("Before\n<!-- table: retraining -->\n| stale |\n<!-- end -->\nAfter")
    assert f"| full | {restaurants('roar')['full']['mean']:.1f}" in page
    assert "stale" not in page
    assert page.endswith("|\n<!-- end -->\nAfter")


def test_a_gap_has_the_studys_own_interval_and_verdict():
    shown = {(one, other): gap for one, other, gap, *_ in TABLES["gaps"]()}
    gaps = [gap for gap in restaurants("controls")["gaps"] if gap["condition"].endswith("-25")]
    assert gaps
    for gap in gaps:
        cell = shown[gap["condition"], gap["control"]]
        assert cell.startswith("{:+.1f} [{:+.1f}, {:+.1f}]".format(*gap["points"]))
        assert cell.endswith("▲") == gap["verdict"].startswith("better")
