"""Read a study's metrics back, with its comparisons of conditions and methods in one long frame."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from absa.base.storage import read_json

# What an aggregated method is set against, by its role in measures.json.
BASELINES = {
    "plain": "the same method alone",
    "random_asw": "random scores with the same groups",
    "other_asw": "the same method with the extractor or variant that is first by name",
}


class ResultRow(NamedTuple):
    """This is one estimate of a study with its verdict: a mean, or a difference."""

    table: str
    # A condition, a method or an effect.
    name: str
    # The mean and the ends of its interval, which are None with too few sentences.
    estimate: Sequence[Any]
    measure: str = "accuracy"
    set: str = ""
    classifier: str = ""
    verdict: str = ""
    # Of a difference in accuracy: the other condition, or the lengths of a curve, and the seeds.
    against: str = ""
    lengths: Sequence[float] = ()
    seeds: Sequence[int] = ()


class StudyResults:
    """This holds the files of a metrics folder, and selects from the long frame of them."""

    def __init__(self, metrics: Path) -> None:
        self.sets = read_json(metrics / "data.json")["sets"]
        self.classifiers = read_json(metrics / "classifiers.json")["classifiers"]
        self.roar = json.loads((metrics / "roar.json").read_bytes())
        self.evaluator = read_json(metrics / "evaluator.json")
        self.agreement = read_json(metrics / "agreement.json")
        self.words = read_json(metrics / "words.json")["methods"]
        self.measures = read_json(metrics / "measures.json")
        self.selectors = read_json(metrics / "selectors.json")["tables"]
        self.extractors = read_json(metrics / "extractors.json")["extractors"]
        controls = read_json(metrics / "controls.json")
        # Other items than the whole test set. A study stored by version 0.2.0 has none.
        self.samples = controls.get("samples", {})
        self._frame = [
            *_control_rows("retraining", controls),
            *(row for name, each in self.samples.items() for row in _control_rows(name, each)),
            *_control_rows("evaluator", self.evaluator["controls"]),
            *_measure_rows(self.measures["tables"]),
            *_effect_rows(self.measures["effects"]),
        ]

    def select(self, *tables: str, set_name: str | None = None) -> list[ResultRow]:
        """Return the rows of these tables in turn, on one set or on all."""
        rows = (row for table in tables for row in self._frame if row.table == table)
        return [row for row in rows if set_name in (None, row.set)]


def _control_rows(subject: str, controls: Mapping[str, Any]) -> Iterator[ResultRow]:
    """Yield the rows of "SUBJECT gaps", "SUBJECT rivals" and "SUBJECT areas"."""
    for kind in ("areas", "gaps", "rivals"):
        for gap in controls[kind]:
            yield ResultRow(
                f"{subject} {kind}",
                gap.get("condition") or gap["curve"],
                gap["points"],
                verdict=gap["verdict"],
                against=gap.get("control") or gap.get("rival", ""),
                lengths=gap.get("lengths", ()),
                seeds=gap["seeds"],
            )


def _measure_rows(tables: Sequence[Mapping[str, Any]]) -> Iterator[ResultRow]:
    """Yield the rows of "measures", with their verdicts against random, and of each baseline."""
    for table in tables:
        where = {"set": table["set"], "classifier": table["classifier"]}
        for row in table["rows"]:
            verdicts = row.get("verdicts", {})
            parts = [("measures", row, verdicts.get("random", {}))]
            parts += [(r, row[f"less_{r}"], verdicts[r]) for r in BASELINES if r in verdicts]
            for name, estimates, judged in parts:
                for m in (measure for measure in table["items"] if measure in estimates):
                    verdict = judged.get(m, "")
                    yield ResultRow(name, row["method"], estimates[m], m, verdict=verdict, **where)


def _effect_rows(by_set: Mapping[str, Any]) -> Iterator[ResultRow]:
    """Yield the rows of "method effects" and "aggregation effects"."""
    for set_name, effects in by_set.items():
        for effect in effects:
            name = " less ".join(filter(None, [effect["level"], effect["less"]]))
            if effect["of"] == "aggregation":
                name = f"Aggregation: {name or 'all together'}"
            for measure, points in effect["points"].items():
                row = ResultRow(f"{effect['of']} effects", name, points, measure, set_name)
                yield row._replace(verdict=effect["verdicts"][measure])
