import json
import re

from helpers import ROOT
from studies.results import PAGE, TABLES, with_tables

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
