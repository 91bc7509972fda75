"""Write the tables of docs/results.md from the studies' metrics: `make results`."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from absa.report.pages.markdown import markdown_grid
from absa.report.tables.measures import effect_title
from absa.report.tables.table import cell_with_interval, mark_of, with_interval, with_margin
from absa.saliency.methods import METHODS
from absa.settings.names import parse_condition, parse_method

STUDIES = Path(__file__).parent
PAGE = STUDIES.parent / "docs" / "results.md"
PUBLISHED = tomllib.loads((STUDIES / "published.toml").read_text())
# The first is the header.
Rows = Iterator[list[str]]

_BLOCK = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
_LARGER = "semeval16"
_RETRAINED = (_LARGER, "restaurants")
_GRIDS = ("sst", "chinese")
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


def _metrics(study: str, name: str) -> Any:
    return json.loads((STUDIES / study / "metrics" / f"{name}.json").read_text(encoding="utf-8"))


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def _is_shown(study: str, *conditions: str) -> bool:
    """The rest is on the study's own page: other lengths, and what the larger study has too."""
    if any(parse_condition(name).thousandths not in (None, 250) for name in conditions):
        return False
    return study == _LARGER or not set(conditions) <= _metrics(_LARGER, "roar").keys()


def _judged(points: Any, verdict: str) -> str:
    return with_interval(points, "+.1f") + mark_of(verdict)


def _retraining(study: str) -> Rows:
    yield ["Condition", "Retraining", "One evaluator", "The paper"]
    retrained, evaluator = _metrics(study, "roar"), _metrics(study, "evaluator")["rows"]
    for name in dict.fromkeys([*evaluator, *retrained]):
        if name in ("full", "none") or _is_shown(study, name):
            paper = PUBLISHED["retraining"].get(name)
            yield [
                name,
                cell_with_interval(retrained.get(name)),
                cell_with_interval(evaluator.get(name)),
                "{} ± {}".format(*paper) if paper else "",
            ]


def _gaps_by_pair(controls: Any) -> dict[tuple[str, str], str]:
    return {
        (gap["condition"], gap.get("rival") or gap["control"]): _judged(
            gap["points"], gap["verdict"]
        )
        for gap in (*controls["gaps"], *controls["rivals"])
    }


def _gaps(study: str) -> Rows:
    yield ["Condition", "Less", "Retraining", "One evaluator", "The paper"]
    retrained = _gaps_by_pair(_metrics(study, "controls"))
    evaluator = _gaps_by_pair(_metrics(study, "evaluator")["controls"])
    for pair in (retrained | evaluator) if study == _LARGER else retrained:
        if _is_shown(study, *pair):
            one, other = (PUBLISHED["retraining"].get(name) for name in pair)
            paper = f"{one[0] - other[0]:+.1f}" if one and other else ""
            yield [*pair, retrained.get(pair, ""), evaluator.get(pair, ""), paper]


def _agreement() -> Rows:
    yield ["Method", "Every word", "Best fixed length", "Length oracle"]
    found = _metrics("restaurants", "agreement")
    select_all = _figure(found["human"]["test"]["select_all"])
    for row in (row for row in found["methods"] if row["set"] == "test"):
        best = f"{cell_with_interval(row['best_f'])} at {row['best_length']:g}%"
        yield [row["method"], select_all, best, cell_with_interval(row["oracle_f"])]
    paper = PUBLISHED["agreement"]
    for method, oracle in paper["oracle_f"].items():
        yield [f"{method}, the paper", _figure(paper["select_all"]), "", _figure(oracle)]


def _aggregation_on_restaurants() -> Rows:
    columns = {"Token F1": "token_f1", **_FAITHFULNESS}
    yield ["Effect", *columns]
    for effect in _metrics("restaurants", "measures")["effects"]["test"]:
        if effect["of"] == "aggregation":
            cells = (_judged(effect["points"][m], effect["verdicts"][m]) for m in columns.values())
            yield [effect_title(effect), *cells]


def _accuracy() -> Rows:
    yield ["Study", "Classifier", "Set", "Items", "Here", "The paper"]
    for study in _GRIDS:
        sets = _metrics(study, "data")["sets"]
        for classifier, results in _metrics(study, "classifiers")["classifiers"].items():
            paper = _figure(PUBLISHED["accuracy"][study].get(classifier))
            for name, cell in results["accuracy"].items():
                items = str(sets[name]["opinions"])
                yield [study, classifier, name, items, cell_with_interval(cell), paper]


def _grid(study: str) -> Iterator[tuple[str, str, list[tuple[Any, str]]]]:
    """Classifier, method, and for each column the row that holds its measure."""
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for table in _metrics(study, "measures")["tables"]:
        for row in table["rows"]:
            rows.setdefault((table["classifier"], row["method"]), {})[table["set"]] = row
    for (classifier, method), by_set in rows.items():
        yield classifier, method, [(by_set[name], m) for name, m in _COLUMNS[study].values()]


def _measures(study: str) -> Rows:
    yield ["Classifier", "Method", *_COLUMNS[study]]
    papers = []
    for classifier, method, cells in _grid(study):
        if parse_method(method).extractor is None:
            yield [classifier, method, *(with_margin(row[measure]) for row, measure in cells)]
        if paper := PUBLISHED["measures"].get(study, {}).get(classifier, {}).get(method):
            figures = [_figure(paper.get(measure)) for _, measure in cells]
            papers.append([f"{classifier}, the paper", method, *figures])
    yield from papers


def _effects(study: str) -> Rows:
    """Of the methods' gains from aggregation, only LIME's are set against the others'."""
    yield ["Effect", *_COLUMNS[study]]
    by_set = {
        name: {effect_title(effect): effect for effect in effects}
        for name, effects in _metrics(study, "measures")["effects"].items()
    }
    for title, effect in next(iter(by_set.values())).items():
        levels = {effect["level"], effect["less"]}
        if effect["of"] == "method" or "lime" in levels or not levels <= METHODS.keys():
            yield [
                title,
                *(_effect(by_set[name][title], m) for name, m in _COLUMNS[study].values()),
            ]


def _effect(effect: Any, measure: str) -> str:
    return with_margin(effect["points"][measure], "+.1f") + mark_of(effect["verdicts"][measure])


TABLES: dict[str, Callable[[], Rows]] = {
    **{f"retraining-{study}": partial(_retraining, study) for study in _RETRAINED},
    **{f"gaps-{study}": partial(_gaps, study) for study in _RETRAINED},
    "agreement": _agreement,
    "aggregation-restaurants": _aggregation_on_restaurants,
    "accuracy": _accuracy,
    **{f"measures-{study}": partial(_measures, study) for study in _GRIDS},
    **{f"effects-{study}": partial(_effects, study) for study in _GRIDS},
}


def with_tables(page: str) -> str:
    def fill(block: re.Match[str]) -> str:
        header, *rows = TABLES[block[2]]()
        return f"{block[1]}{markdown_grid(header, rows)}\n{block[3]}"

    return _BLOCK.sub(fill, page)


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
