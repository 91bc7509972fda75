"""The tables of Li et al.: methods by measures, how the measures correlate, and the extractors."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from absa.report.tables.table import Table, with_margin

_TITLES = {
    "token_f1": "Token F1",
    "map": "MAP",
    "sufficiency": "Suf",
    "comprehensiveness": "Com",
    "rbo_sufficiency": "RBO-Suf",
    "rbo_comprehensiveness": "RBO-Com",
    "iou_f1": "IOU F1",
    "auprc": "AUPRC",
    "aopc_sufficiency": "AOPC-Suf",
    "aopc_comprehensiveness": "AOPC-Com",
}
_SPAN_SCORES = ("aspect_exact", "opinion_exact", "aspect_overlapping", "opinion_overlapping")


def measure_tables(measures: Mapping[str, Any]) -> Iterator[Table]:
    for name, group in groupby(measures["tables"], key=lambda table: table["set"]):
        tables = list(group)
        items = tables[0]["items"]
        shown = [measure for measure in _TITLES if measure in items]
        counts = ", ".join(f"{_TITLES[measure]} {items[measure]}" for measure in shown)
        yield Table(
            f"Plausibility and faithfulness on {name}",
            f"In percent, with rationales of {measures['length']:g}% of the words. Lower is better "
            "for Suf and AOPC-Suf. Read each figure against random's, which is far from 0 on RBO. "
            f"± is half of a 95% interval over sentences. Items: {counts}.",
            ["Classifier", "Method", "Aggregation", *(_TITLES[measure] for measure in shown)],
            [
                [
                    table["classifier"],
                    base,
                    aggregation or "none",
                    *(with_margin(row[m]) for m in shown),
                ]
                for table in tables
                for row in table["rows"]
                for base, _, aggregation in [row["method"].partition("+")]
            ],
        )
        changes = [
            [
                table["classifier"],
                row["method"],
                *(with_margin(row["less_plain"][m], "+.1f") for m in shown),
            ]
            for table in tables
            for row in table["rows"]
            if "less_plain" in row
        ]
        if changes:
            yield Table(
                f"What aggregation changes on {name}",
                "Each figure less that of the same method alone. ± is half of a paired interval.",
                ["Classifier", "Method", *(_TITLES[measure] for measure in shown)],
                changes,
            )
    if measures["correlations"]:
        yield _correlations(measures["correlations"])


def _correlations(pairs: Sequence[Mapping[str, Any]]) -> Table:
    found = {frozenset(pair["measures"]): f"{pair['spearman']:+.2f}" for pair in pairs}
    home = {m: s for pair in pairs for m, s in zip(pair["measures"], pair["sets"], strict=True)}
    names = [measure for measure in _TITLES if measure in home]
    return Table(
        "Correlations between the measures",
        f"Spearman's, over the {pairs[0]['rows']} rows of those tables that are not random.",
        ["Measure", "On", *(_TITLES[name] for name in names[:-1])],
        [
            [_TITLES[name], home[name]]
            + [found[frozenset((name, other))] for other in names[:place]]
            + [""] * (len(names) - 1 - place)
            for place, name in enumerate(names)
        ],
    )


def extractor_tables(extractors: Mapping[str, Any]) -> Iterator[Table]:
    rows = [
        [name, gold, str(scores["sentences"])]
        + [f"{scores[k]['precision']:.1f} / {scores[k]['recall']:.1f}" for k in _SPAN_SCORES]
        + [f"{scores['triplet']['f1']:.1f}" if "triplet" in scores else ""]
        for name, extractor in extractors.items()
        for gold, scores in extractor["gold"].items()
    ]
    if rows:
        titles = (name.replace("_", ", ").capitalize() for name in _SPAN_SCORES)
        yield Table(
            "Extractors",
            "Precision / recall in percent on held-out gold spans.",
            ["Extractor", "Gold", "Sentences", *titles, "Triplet F1"],
            rows,
        )
    parsers = {name: each["parser"] for name, each in extractors.items() if "parser" in each}
    if parsers:
        yield Table(
            "Parsers",
            "In percent, on the words of held-out treebanks.",
            ["Extractor", "Words", "UPOS", "UAS", "LAS"],
            [
                [name, str(scores["words"]), *(f"{scores[k]:.1f}" for k in ("upos", "uas", "las"))]
                for name, scores in parsers.items()
            ],
        )
