"""A study's HTML report: its findings in words, and its examples with every method's words."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from absa.rationales.selection import ranking, top_words
from absa.report.explanation import explanation_of
from absa.report.figures.style import starred
from absa.report.findings import Findings
from absa.report.notes import study_notes
from absa.report.pages.html import Case, Page
from absa.report.tables.study import result_tables, with_spread, word_tables
from absa.report.tables.table import with_interval
from absa.settings.params import Params
from absa.study import layout


def study_cases(params: Params) -> dict[str, list[Case]]:
    """The first seed's examples, for each set and classifier."""
    return {
        f"{name}, {classifier}": list(_cases(name, classifier, params.seeds[0], params))
        for name, classifier in product(params.data.evaluation, params.classifiers)
    }


def study_page(
    findings: Findings,
    figures: Mapping[str, bytes],
    cases: Mapping[str, list[Case]],
    params: Params,
) -> Page:
    seed = params.seeds[0]
    notes = [*study_notes(params), *_left_out(findings, params)]
    notes.append(
        f"The examples are those of seed {seed}, at {params.rationale.length:g}% of the words."
    )
    return Page(
        title="Which words does the classifier rely on?",
        notes=notes,
        findings=[
            *_accuracy(findings),
            *_retraining(findings),
            *_agreement(findings),
            *_selectors(findings),
        ],
        tables=[*result_tables(findings), *word_tables(findings)],
        figures={name.removesuffix(".png"): image for name, image in figures.items()},
        cases=cases,
        settings=params.model_dump(exclude={"code"}),
    )


def _cases(name: str, classifier: str, seed: int, params: Params) -> Iterator[Case]:
    settings = params.rationale
    thousandths = settings.thousandths
    scores = [layout.read_scores(classifier, seed, method, name) for method in params.methods]
    for example, *records in zip(layout.read_examples(name), *scores, strict=True):
        chosen = (top_words(ranking(r, settings), thousandths, settings.rounding) for r in records)
        yield [explanation_of(example, *each) for each in zip(records, chosen, strict=True)]


def _left_out(findings: Findings, params: Params) -> Iterator[str]:
    if not findings.roar:
        yield "Retraining is left out: params.yaml lists no conditions."
    for name, counts in findings.data["sets"].items():
        if counts["left_out"]:
            reasons = (f"{why.replace('_', ' ')}: {n}" for why, n in counts["left_out"].items())
            yield f"Examples left out of {name}: {'; '.join(reasons)}."
        if name in params.data.evaluation and not counts["with_rationale"]:
            yield f"Agreement with people is left out for {name}: it has no human rationales."
    for classifier, results in findings.classifiers.items():
        if cut := max(each["examples_cut"] for each in results["training"].values()):
            yield f"{cut} texts are longer than {classifier} takes, and were cut."


def _accuracy(findings: Findings) -> Iterator[str]:
    for classifier, results in findings.classifiers.items():
        for name, cell in results["accuracy"].items():
            majority = findings.data["sets"][name]["majority"]
            yield (
                f"{classifier} is right on {with_spread(cell)}% of {name}. "
                f"Always giving the commonest label would score {majority:.1f}%."
            )


def _retraining(findings: Findings) -> Iterator[str]:
    """Only what the table shows: whether a gap is real takes several seeds."""
    cells = findings.roar
    for action, pick, words in (("keep", max, "only"), ("drop", min, "all but")):
        # The first classifier's methods, each with random words of the same length to compare.
        control = {name: f"{action}-random-{name.rpartition('-')[2]}" for name in cells}
        rivals = [
            name
            for name in cells
            if re.fullmatch(rf"{action}-(?!random).*-[\d.]+", name) and control[name] in cells
        ]
        for length in dict.fromkeys(name.rpartition("-")[2] for name in rivals):
            group = [name for name in rivals if name.endswith(f"-{length}")]
            best = pick(group, key=lambda name: cells[name]["mean"])
            method = best.removeprefix(f"{action}-").rpartition("-")[0]
            yield (
                f"Retrained on {words} the top {length}% of the words, accuracy is "
                f"{'highest' if action == 'keep' else 'lowest'} with "
                f"{starred(method, cells[best]['supervised'])}: {with_spread(cells[best])}%, "
                f"against {with_spread(cells[control[best]])}% with random words."
            )
    if cells and all(cell["std"] is None for cell in cells.values()):
        yield "Each condition was trained once, so a gap of a few points may be training noise."


def _agreement(findings: Findings) -> Iterator[str]:
    for name, human in findings.agreement["human"].items():
        rows: list[dict[str, Any]] = [r for r in findings.agreement["methods"] if r["set"] == name]
        best = max(rows, key=lambda row: row["f"]["mean"])
        yield (
            f"On {name}, {starred(best['method'], best['supervised'])} agrees most with the human "
            f"rationales: a weighted F of {with_spread(best['f'])}, against "
            f"{human['select_all']:.1f} for choosing every word."
        )


def _selectors(findings: Findings) -> Iterator[str]:
    for table in findings.selectors:
        chosen = [row for row in table["rows"] if row["selector"] == table["chosen"] and "f" in row]
        for row in chosen if not table["method"].startswith("random") else ():
            change = {name: with_interval(gap, "+.1f") for name, gap in row["less_fixed"].items()}
            yield (
                f"For {table['method']} on {table['classifier']}, cross-validation favours the "
                f"selector {row['selector']}. Against {table['baseline']} on {table['set']}, it "
                f"changes the weighted F by {change['f']} and comprehensiveness by "
                f"{change['comprehensiveness']}."
            )
