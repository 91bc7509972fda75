"""Make a study's HTML report: notes, findings in words, and examples with each method's words."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from absa.auditing.findings import AuditRecord
from absa.base.storage import read_record
from absa.evaluation.verdicts import TOO_FEW, UNCLEAR, join_with_and
from absa.report.findings import StudyResults
from absa.report.pages.audit import AuditSection
from absa.report.pages.html import Page, SideBySide
from absa.report.tables.conditions import ONE_SEED, has_one_seed
from absa.report.tables.study import tables_with_figures, with_spread
from absa.report.tables.table import Picture, with_interval
from absa.saliency.methods import METHODS
from absa.settings.names import parse_method
from absa.study import layout
from absa.study.params import Params

_OUTCOMES = {
    "better": "Better than random words",
    "worse": "Worse than random words",
    UNCLEAR: "Not clearly different from random words",
    TOO_FEW: "Too few examples to tell",
}
_READ = {"absolute": "by their size", "signed": "with their sign"}


def study_notes(params: Params) -> list[str]:
    """Return what a reader must know before reading the tables."""
    return list(filter(None, [params.report.note, _unlike_signs(params)]))


def _unlike_signs(params: Params) -> str:
    """Warn if aggregation treats signs unlike the ranking, which alone changes a rationale."""
    ranked = params.rationale.sign
    unlike = {
        name: summed
        for name, method in zip(params.methods, map(parse_method, params.methods), strict=True)
        if method.extractor is not None
        and (method.base not in METHODS or METHODS[method.base].scale != "size")
        and method.base in params.methods
        and (summed := params.asw.aggregation_of(method.extractor).sign) != ranked
    }
    if not unlike:
        return ""
    [summed] = set(unlike.values())
    return (
        f"The gap between {' or '.join(unlike)} and the same method alone is not due to "
        f"aggregation only: aggregation takes scores {_READ[summed]}, while the method alone ranks "
        f"them {_READ[ranked]}. To compare the two, leave out the aggregation's own `sign`."
    )


def study_page(
    results: StudyResults,
    pictures: Sequence[Picture],
    cases: Mapping[str, list[SideBySide]],
    params: Params,
) -> Page:
    seed = params.seeds[0]
    notes = [*study_notes(params), *_left_out(results, params)]
    notes.append(
        f"The examples are those of seed {seed}, with rationales of "
        f"{params.rationale.length:g}% of the words."
    )
    return Page(
        title="Which words does the classifier rely on?",
        notes=notes,
        findings=[
            *_accuracy(results),
            *_conditions(results, "retraining", "The model was retrained on"),
            *_evaluator(results),
            *_seeds(results),
            *_measures(results),
            *_selectors(results),
        ],
        tables=tables_with_figures(results, pictures),
        cases=cases,
        audits=list(_audits(params)),
        settings=params.model_dump(exclude={"code"}),
    )


def _audits(params: Params) -> Iterator[AuditSection]:
    for classifier, name in product(params.classifiers, params.data.evaluation):
        if params.report.audit:
            found = read_record(layout.audit_file(classifier, name), AuditRecord)
            yield AuditSection(found, f"Audit of {classifier} on {name}")


def _left_out(results: StudyResults, params: Params) -> Iterator[str]:
    if not results.roar:
        yield "Retraining is left out: params.yaml lists no conditions."
    for name, counts in results.sets.items():
        if counts["left_out"]:
            reasons = (f"{why.replace('_', ' ')}: {n}" for why, n in counts["left_out"].items())
            yield f"Examples left out of {name}: {'; '.join(reasons)}."
        if name in params.data.evaluation and not counts["with_rationale"]:
            yield f"Agreement with people is left out for {name}: it has no human rationales."
    for classifier, found in results.classifiers.items():
        if cut := max(each["examples_cut"] for each in found["training"].values()):
            yield f"{cut} texts are longer than {classifier} takes, and were cut."


def _accuracy(results: StudyResults) -> Iterator[str]:
    for classifier, found in results.classifiers.items():
        for name, cell in found["accuracy"].items():
            majority = results.sets[name]["majority"]
            yield (
                f"{classifier} is right on {with_spread(cell)}% of {name}. "
                f"Always giving the commonest label would score {majority:.1f}%."
            )
            if mixed := cell.get("mixed"):
                yield (
                    f"Where a sentence's aspects differ in their labels, {classifier} is right on "
                    f"{with_interval(mixed['accuracy'])}% of the {mixed['items']} opinions in "
                    f"{name}. A model that ignores the aspect can reach {mixed['blind']:.1f}%."
                )


def _conditions(results: StudyResults, subject: str, start: str) -> Iterator[str]:
    for action, words in (("keep", "only the chosen words"), ("drop", "all but the chosen words")):
        by_verdict: dict[str, list[str]] = {}
        for gap in results.select(f"{subject} gaps"):
            if gap.name.rpartition("/")[2].startswith(f"{action}-"):
                by_verdict.setdefault(gap.verdict.partition(" than ")[0], []).append(gap.name)
        parts = [
            f"{_OUTCOMES[each]}: {join_with_and(by_verdict[each])}." for each in sorted(by_verdict)
        ]
        if parts:
            yield " ".join([f"{start} {words}.", *parts])


def _evaluator(results: StudyResults) -> Iterator[str]:
    yield from _conditions(results, "evaluator", "One evaluator, with no retraining, was given")
    if beside := results.evaluator["retraining"]:
        apart = [
            f"{name} ({row['points'][0]:+.1f})"
            for name, row in beside["rows"].items()
            if row["verdict"] not in (UNCLEAR, TOO_FEW)
        ]
        yield (
            f"The evaluator is {beside['mean_gap']:.1f} points from retraining on average, and "
            f"clearly apart on {join_with_and(apart) if apart else 'no condition'}."
        )


def _seeds(results: StudyResults) -> Iterator[str]:
    subjects = [each for each in ("retraining", "evaluator") if results.select(f"{each} gaps")]
    if any(has_one_seed(results, subject) for subject in subjects):
        yield ONE_SEED


def _measures(results: StudyResults) -> Iterator[str]:
    tables = results.measures["tables"]
    for table in tables:
        where = f"{table['classifier']} on {table['set']}. " if len(tables) > 1 else ""
        yield from (where + verdict for verdict in table["verdicts"])


def _selectors(results: StudyResults) -> Iterator[str]:
    for table in results.selectors:
        if table["method"].startswith("random") or table["chosen"] == table["baseline"]:
            continue
        for row in table["rows"]:
            if row["selector"] != table["chosen"] or "f" not in row:
                continue
            change = {
                name: f"{with_interval(gap, '+.1f')} ({row['verdicts'][name]})"
                for name, gap in row["less_fixed"].items()
            }
            yield (
                f"For {table['method']} on {table['classifier']}, cross-validation favours the "
                f"selector {row['selector']}. Against {table['baseline']} on {table['set']}, it "
                f"changes the weighted F by {change['f']} and comprehensiveness by "
                f"{change['comprehensiveness']}."
            )
