"""Write the tables of docs/results.md from the studies' metrics: `make results`."""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import permutations, product
from pathlib import Path

from absa.report.findings import ResultRow, StudyResults
from absa.report.pages.markdown import markdown_grid
from absa.report.tables.measures import marked
from absa.report.tables.table import cell_with_interval, mark_of, pivot, with_interval
from absa.saliency.methods import METHODS
from absa.settings.names import parse_condition

STUDIES = Path(__file__).parent
PAGE = STUDIES.parent / "docs" / "results.md"
PUBLISHED = tomllib.loads((STUDIES / "published.toml").read_text())
# The first is the header.
TextRows = Iterator[list[str]]

_BLOCK = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
_LARGER = "semeval16"
_RETRAINED = (_LARGER, "restaurants")
_GRIDS = ("sst", "chinese")
# The items on which retrained models are compared, with their columns' titles.
_SAMPLES = {
    "retraining": "Test items",
    "mixed": "Mixed test items",
    "folds": "All items",
    "folds-mixed": "All mixed items",
}
_FAITHFULNESS = {"Suf ↓": "sufficiency", "Com": "comprehensiveness"}
_RBO = {"RBO-Suf": "rbo_sufficiency", "RBO-Com": "rbo_comprehensiveness"}
# A column's set and measure. The first set stands for the benchmark's gold.
_COLUMNS = {
    "sst": {
        "Token F1": ("people", "token_f1"),
        "MAP": ("pairs", "map"),
        **{title: ("people", measure) for title, measure in _FAITHFULNESS.items()},
    },
    "chinese": {
        "Token F1": ("spans", "token_f1"),
        **{title: ("spans", measure) for title, measure in (_FAITHFULNESS | _RBO).items()},
    },
}


@cache
def _results(study: str) -> StudyResults:
    return StudyResults(STUDIES / study / "metrics")


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def _judged(row: ResultRow | None) -> str:
    return "" if row is None else with_interval(row.estimate, "+.1f") + mark_of(row.verdict)


def _is_shown(study: str, name: str) -> bool:
    """Say whether the page shows a condition: `semeval16`'s at 25%, or people's words."""
    condition = parse_condition(name)
    if study == _LARGER:
        return condition.thousandths in (None, 250)
    return condition.method is None


def _published(name: str) -> str:
    return "{} ± {}".format(*paper) if (paper := PUBLISHED["retraining"].get(name)) else ""


def _retraining(study: str) -> TextRows:
    yield ["Condition", "Retraining", "One evaluator", "The paper"]
    retrained, evaluator = _results(study).roar, _results(study).evaluator["rows"]
    for name in dict.fromkeys([*evaluator, *retrained]):
        if _is_shown(study, name):
            cells = [cell_with_interval(each.get(name)) for each in (retrained, evaluator)]
            yield [name, *cells, _published(name)]


def _gaps(study: str) -> TextRows:
    subjects = {key: title for key, title in _SAMPLES.items() if _by_pair(study, key)}
    yield ["Condition", "Less", *subjects.values(), "The paper"]
    columns = [_by_pair(study, subject) for subject in subjects]
    for pair in columns[0]:
        one, other = (PUBLISHED["retraining"].get(name) for name in pair)
        paper = f"{one[0] - other[0]:+.1f}" if one and other else ""
        yield [*pair, *(_judged(column.get(pair)) for column in columns), paper]


def _by_pair(study: str, subject: str) -> dict[tuple[str, str], ResultRow]:
    rows = _results(study).select(f"{subject} gaps", f"{subject} rivals")
    return {(row.name, row.against): row for row in rows}


def _lengths() -> TextRows:
    columns = list(product(("keep", "drop"), (50, 75)))
    yield ["Method", *(f"{side.capitalize()} {length}%" for side, length in columns)]
    rows = _results(_LARGER).evaluator["rows"]
    for method in dict.fromkeys(filter(None, (parse_condition(name).method for name in rows))):
        names = [f"{side}-{method}-{length}" for side, length in columns]
        yield [method, *(cell_with_interval(rows[name]) for name in names)]
        if any(paper := [*map(_published, names)]):
            yield [f"{method}, the paper", *paper]


def _agreement() -> TextRows:
    yield ["Method", "Every word", "Best fixed length", "Length oracle"]
    found = _results("restaurants").agreement
    select_all = _figure(found["human"]["test"]["select_all"])
    for row in (row for row in found["methods"] if row["set"] == "test"):
        best = f"{cell_with_interval(row['best_f'])} at {row['best_length']:g}%"
        yield [row["method"], select_all, best, cell_with_interval(row["oracle_f"])]
    paper = PUBLISHED["agreement"]
    for method, oracle in paper["oracle_f"].items():
        yield [f"{method}, the paper", _figure(paper["select_all"]), "", _figure(oracle)]


def _aggregation_on_restaurants() -> TextRows:
    columns = {"Token F1": "token_f1", **_FAITHFULNESS}
    yield ["Effect", *columns]
    effects = _results("restaurants").select("aggregation effects", set_name="test")
    yield from pivot(effects, ["name"], columns.values(), _judged)


def _effects(study: str) -> TextRows:
    yield ["Effect", *_COLUMNS[study]]
    # Of the methods' gains from aggregation, only LIME's are set against the others'.
    others = permutations(METHODS.keys() - {"lime"}, 2)
    left_out = {f"Aggregation: {one} less {other}" for one, other in others}
    found = _results(study).select("method effects", "aggregation effects")
    shown = [row for row in found if row.name not in left_out]
    yield from pivot(shown, ["name"], _COLUMNS[study].values(), marked, ["set", "measure"])


TABLES: dict[str, Callable[[], TextRows]] = {
    **{f"retraining-{study}": partial(_retraining, study) for study in _RETRAINED},
    **{f"gaps-{study}": partial(_gaps, study) for study in _RETRAINED},
    "lengths": _lengths,
    "agreement": _agreement,
    "aggregation-restaurants": _aggregation_on_restaurants,
    **{f"effects-{study}": partial(_effects, study) for study in _GRIDS},
}


def with_tables(page: str) -> str:
    def fill(block: re.Match[str]) -> str:
        header, *rows = TABLES[block[2]]()
        return f"{block[1]}{markdown_grid(header, rows)}\n{block[3]}"

    return _BLOCK.sub(fill, page)


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
