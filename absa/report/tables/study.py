"""A study's tables."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from absa.report.figures.style import BUCKET_TITLES, SUPERVISED, starred
from absa.report.findings import Findings
from absa.report.tables.measures import extractor_tables, measure_tables
from absa.report.tables.selectors import selector_tables
from absa.report.tables.table import TOGETHER, Table, with_interval
from absa.settings.data import TEST

ONE_SEED = (
    "With one seed, these verdicts hold only for the models as they were trained. "
    "Add seeds to allow for the noise of training."
)


def with_spread(cell: Mapping[str, Any] | None) -> str:
    if cell is None:
        return ""
    return f"{cell['mean']:.1f}" + ("" if cell["std"] is None else f" ± {cell['std']:.1f}")


def result_tables(findings: Findings) -> Iterator[Table]:
    if findings.roar:
        yield _retraining(findings)
    yield from _controls(findings.controls)
    yield Table(
        "Classifiers",
        "Accuracy in percent on unmasked text.",
        ["Classifier", "Set", "Items", "Accuracy", "Majority class"],
        [
            [
                classifier,
                name,
                str(counts["opinions"]),
                with_spread(cell),
                f"{counts['majority']:.1f}",
            ]
            for classifier, results in findings.classifiers.items()
            for name, cell in results["accuracy"].items()
            for counts in [findings.data["sets"][name]]
        ],
    )
    for name in findings.agreement["human"]:
        yield _agreement(findings, name)
    yield from measure_tables(findings.measures)
    yield from extractor_tables(findings.extractors)
    yield from selector_tables(findings.selectors)


def word_tables(findings: Findings) -> Iterator[Table]:
    for each in findings.words:
        if each["method"].startswith("random"):
            continue
        buckets = [each["buckets"][bucket] for bucket in BUCKET_TITLES]
        columns = [[f"{word} ({count:g})" for word, count in b["top"].items()] for b in buckets]
        yield Table(
            f"Most frequent words: {each['classifier']}, {each['method']}, {each['set']}",
            f"Counts in {' and '.join(each['words_from'])}, averaged over seeds.",
            list(BUCKET_TITLES.values()),
            [
                *map(list, zip_longest(*columns, fillvalue="")),
                [f"{bucket['tokens']} words, {bucket['types']} distinct" for bucket in buckets],
            ],
        )


def _retraining(findings: Findings) -> Table:
    rows = findings.roar_rows()
    test = findings.data["sets"][TEST]
    caption = (
        f"Accuracy in percent on {test['opinions']} test items, of a model trained and tested with "
        "only these words (keep) or without them (drop). ± is the standard deviation over seeds. "
        f"Always giving the majority class scores {test['majority']:.1f}. "
        + SUPERVISED
        * any(row.supervised for row in rows)
    )
    cells = [
        [
            starred(row.name, row.supervised),
            with_spread(row.keep),
            with_spread(row.drop),
            " / ".join(dict.fromkeys(str(len(c["runs"])) for c in (row.keep, row.drop) if c)),
        ]
        for row in rows
    ]
    return Table("Retraining", caption.strip(), ["Words", "Keep", "Drop", "Seeds"], cells)


def _controls(controls: Mapping[str, Any]) -> Iterator[Table]:
    def cells(row: Mapping[str, Any]) -> list[str]:
        return [with_interval(row["points"], "+.1f"), row["verdict"], str(len(row["seeds"]))]

    header = ["Points of accuracy", "Verdict", "Seeds"]
    caveat = f"A verdict judges the choice of words. 95% intervals are in brackets. {TOGETHER} " + (
        ONE_SEED if has_one_seed(controls) else "They allow for the noise of training."
    )
    if controls["gaps"]:
        yield Table(
            "Retraining against controls",
            "Each condition's accuracy minus that of its control. If a pattern condition scores "
            f"above the condition none, the mask alone gives the label away. {caveat}",
            ["Condition", "Control", *header],
            [[row["condition"], row["control"], *cells(row)] for row in controls["gaps"]],
        )
    if controls["rivals"]:
        yield Table(
            "Retraining, one choice of words against another",
            f"Each condition's accuracy minus that of the one it is set against. {caveat}",
            ["Condition", "Against", *header],
            [[row["condition"], row["rival"], *cells(row)] for row in controls["rivals"]],
        )
    if controls["areas"]:
        yield Table(
            "Area between each method's curve and the random curve",
            "The mean difference in accuracy over rationale lengths from 0 to 100%. The curves "
            f"meet at both ends. {caveat}",
            ["Curve", "Lengths (%)", *header],
            [
                [row["curve"], ", ".join(f"{n:g}" for n in row["lengths"]), *cells(row)]
                for row in controls["areas"]
            ],
        )


def has_one_seed(controls: Mapping[str, Any]) -> bool:
    return all(len(row["seeds"]) == 1 for rows in controls.values() for row in rows)


def _agreement(findings: Findings, name: str) -> Table:
    human = findings.agreement["human"][name]
    rows = [row for row in findings.agreement["methods"] if row["set"] == name]
    caption = (
        f"Weighted F in percent on the {human['items']} items with a human rationale. Choosing "
        f"every word gives {human['select_all']:.1f}. The best length and the oracle are picked "
        "using these items' human rationales, so they are upper bounds. "
        + SUPERVISED
        * any(row["supervised"] for row in rows)
    )
    at_length = f"F at {findings.agreement['length']:g}%"
    return Table(
        f"Agreement on {name}",
        caption.strip(),
        ["Classifier", "Method", at_length, "Best length", "F at best length", "Length oracle"],
        [
            [
                row["classifier"],
                starred(row["method"], row["supervised"]),
                with_spread(row["f"]),
                f"{row['best_length']:g}%",
                with_spread(row["best_f"]),
                with_spread(row["oracle_f"]),
            ]
            for row in rows
        ],
    )
