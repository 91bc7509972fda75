"""The tables of Li et al.: methods by measures, how the measures correlate, and the extractors."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from absa.evaluation.measures.table import MEASURES
from absa.report.tables.table import TOGETHER, Table, mark_of, with_margin

_BASELINES = {
    "plain": "the same method alone",
    "random_asw": "random scores with the same groups",
    "other_asw": "the same method with the extractor or variant that is first by name",
}
_SPAN_SCORES = ("aspect_exact", "opinion_exact", "aspect_overlapping", "opinion_overlapping")


def measure_tables(measures: Mapping[str, Any]) -> Iterator[Table]:
    for name, group in groupby(measures["tables"], key=lambda table: table["set"]):
        tables = list(group)
        items = tables[0]["items"]
        rows = [(table["classifier"], row) for table in tables for row in table["rows"]]
        header = ["Classifier", "Method", *map(_title, items)]
        counts = ", ".join(f"{_title(measure)} {count}" for measure, count in items.items())
        yield Table(
            f"Plausibility and faithfulness on {name}",
            f"In percent, with rationales of {measures['length']:g}% of the words. ▲ is clearly "
            "better than random, and ▼ worse. Com is comprehensiveness and Suf is sufficiency. "
            "Lower is better for Suf and AOPC-Suf. ± is half of a 95% interval. "
            f"Items for each measure: {counts}.",
            header,
            [
                [
                    model,
                    row["method"],
                    *(_marked(row.get(m), row, "random", m, ".1f") for m in items),
                ]
                for model, row in rows
            ],
        )
        for role, baseline in _BASELINES.items():
            changes = [
                [model, row["method"], *(_marked(gaps.get(m), row, role, m, "+.1f") for m in items)]
                for model, row in rows
                if (gaps := row.get(f"less_{role}"))
            ]
            if changes:
                yield Table(
                    f"Aggregated methods against {baseline}, on {name}",
                    "▲ is clearly better, and ▼ worse. ± is half of a paired 95% interval. "
                    + TOGETHER,
                    header,
                    changes,
                )
        if name in measures["effects"]:
            yield _effects(name, measures["effects"][name], list(items))
    if measures["correlations"]:
        yield _correlations(measures["correlations"])


def effect_title(effect: Mapping[str, Any]) -> str:
    levels = " less ".join(filter(None, [effect["level"], effect["less"]]))
    if effect["of"] == "method":
        return levels
    return f"Aggregation: {levels or 'all together'}"


def _effects(name: str, effects: Sequence[Mapping[str, Any]], measures: Sequence[str]) -> Table:
    return Table(
        f"Average effects on {name}",
        "One plain method less another, averaged over the classifiers. Then aggregated methods "
        "less plain ones, averaged over whichever classifiers, methods and groups are not named. "
        f"▲ is clearly better, and ▼ worse. ± is half of a paired 95% interval. {TOGETHER}",
        ["Effect", *map(_title, measures)],
        [
            [
                effect_title(each),
                *(_cell(each["points"].get(m), each["verdicts"], m, "+.1f") for m in measures),
            ]
            for each in effects
        ],
    )


def _title(name: str) -> str:
    return MEASURES[name].short or MEASURES[name].title if name in MEASURES else name


def _marked(
    estimate: Sequence[Any] | None, row: Mapping[str, Any], role: str, measure: str, form: str
) -> str:
    return _cell(estimate, row.get("verdicts", {}).get(role, {}), measure, form)


def _cell(
    estimate: Sequence[Any] | None, verdicts: Mapping[str, str], measure: str, form: str
) -> str:
    if estimate is None:
        return ""
    form = form if measure in MEASURES else form.replace("1f", "3g")
    return with_margin(estimate, form) + mark_of(verdicts.get(measure, ""))


def _correlations(pairs: Sequence[Mapping[str, Any]]) -> Table:
    found = {frozenset(pair["measures"]): f"{pair['spearman']:+.2f}" for pair in pairs}
    home = {m: s for pair in pairs for m, s in zip(pair["measures"], pair["sets"], strict=True)}
    names = list(home)
    return Table(
        "Correlations between the measures",
        f"Spearman's correlation over the {pairs[0]['rows']} rows of the plausibility and "
        "faithfulness tables that are not random.",
        ["Measure", "On", *(_title(name) for name in names[:-1])],
        [
            [_title(name), home[name]]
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
