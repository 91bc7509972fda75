"""What the evaluate stage found, read back for drawing."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from absa.base.storage import read_json, read_records
from absa.settings.names import Condition, parse_condition
from absa.study import layout
from absa.study.evaluate.agreement import MethodAgreement


class RoarRow(NamedTuple):
    """A row of Table 1: a choice of words, kept on the left and dropped on the right."""

    name: str
    # The method, `human` or `union`; None for the full and the empty text.
    source: str | None
    supervised: bool
    keep: dict[str, Any] | None
    drop: dict[str, Any] | None


@dataclass(frozen=True)
class Findings:
    data: dict[str, Any]
    classifiers: dict[str, Any]
    roar: dict[str, Any]
    agreement: dict[str, Any]
    words: list[dict[str, Any]]
    comparisons: list[MethodAgreement]
    controls: dict[str, Any]
    measures: dict[str, Any]
    selectors: list[dict[str, Any]]
    extractors: dict[str, Any]
    evaluator: dict[str, Any]

    def roar_rows(self) -> list[RoarRow]:
        rows: dict[str, RoarRow] = {}
        for name, cell in self.roar.items():
            classifier, slash, own_name = name.rpartition("/")
            condition = parse_condition(own_name)
            title = classifier + slash + _row_name(condition)
            source = condition.method or condition.human
            row = rows.get(title, RoarRow(title, source, cell["supervised"], None, None))
            kept = condition.action in ("full", "keep", "pattern")
            rows[title] = row._replace(keep=cell) if kept else row._replace(drop=cell)
        return list(rows.values())


def read_findings() -> Findings:
    return Findings(
        read_json(layout.METRICS / "data.json"),
        read_json(layout.METRICS / "classifiers.json")["classifiers"],
        json.loads((layout.METRICS / "roar.json").read_bytes()),
        read_json(layout.METRICS / "agreement.json"),
        read_json(layout.METRICS / "words.json")["methods"],
        read_records(layout.COMPARISONS, MethodAgreement),
        read_json(layout.METRICS / "controls.json"),
        read_json(layout.METRICS / "measures.json"),
        read_json(layout.METRICS / "selectors.json")["tables"],
        read_json(layout.METRICS / "extractors.json")["extractors"],
        read_json(layout.METRICS / "evaluator.json"),
    )


def _row_name(condition: Condition) -> str:
    name = condition.human or "full / none"
    if condition.method:
        length = condition.selector or f"{(condition.thousandths or 0) / 10:g}%"
        name = f"{condition.method} {length}"
    name = f"random, as many as {name}" if condition.matched else name
    kind = {"pattern": ", mask pattern only", "recursive": ", recursive"}
    return name + kind.get(condition.action, "")
