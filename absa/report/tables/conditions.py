"""Tabulate the accuracy under each condition: after retraining, and by the one evaluator."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from absa.report.findings import ResultRow, StudyResults
from absa.report.tables.table import (
    TOGETHER,
    Table,
    cell_with_interval,
    starred,
    with_footnote,
    with_interval,
    with_margin,
)
from absa.settings.data import TEST
from absa.settings.names import Condition, parse_condition

ONE_SEED = (
    "With one seed, these verdicts hold only for the models as they were trained. "
    "Add seeds to allow for the noise of training."
)
REUSED_RATIONALES = (
    "Some conditions retrain every seed on the first seed's rationales. Their intervals have the "
    "noise of retraining, but not that of the model that was explained."
)
RETRAINING = "Retraining"
_MOST_GROUPS = 8
_BY_FOLD = "Each was tested by a model that was trained without its sentence."
# A table's title, and what its items are.
_SAMPLES = {
    "mixed": (
        "Retraining on mixed sentences",
        "test items whose sentence has aspects that differ in their labels.",
    ),
    "folds": ("Retraining with cross-validation", f"training and test items. {_BY_FOLD}"),
    "folds-mixed": (
        "Retraining with cross-validation, on mixed sentences",
        f"training and test items of mixed sentences. {_BY_FOLD}",
    ),
}


class RoarRow(NamedTuple):
    """This is one choice of words, with the accuracy when they are kept and when dropped."""

    title: str
    # Whether it is the row of the full and the empty text.
    whole: bool
    supervised: bool
    keep: dict[str, Any] | None = None
    drop: dict[str, Any] | None = None


def roar_rows(roar: Mapping[str, Any]) -> list[RoarRow]:
    rows: dict[str, RoarRow] = {}
    for name, cell in roar.items():
        classifier, slash, own_name = name.rpartition("/")
        condition = parse_condition(own_name)
        title = classifier + slash + _row_name(condition)
        whole, supervised = condition.action in ("full", "none"), cell["supervised"]
        row = rows.get(title, RoarRow(starred(title, supervised), whole, supervised))
        kept = condition.action in ("full", "keep", "pattern")
        rows[title] = row._replace(keep=cell) if kept else row._replace(drop=cell)
    return list(rows.values())


def _row_name(condition: Condition) -> str:
    name = condition.human or "full / none"
    if condition.method:
        length = condition.selector or f"{(condition.thousandths or 0) / 10:g}%"
        name = f"{condition.method} {length}"
    name = f"random, as many as {name}" if condition.matched else name
    kind = {"pattern": ", mask pattern only", "recursive": ", recursive"}
    return name + kind.get(condition.action, "")


def retraining_tables(results: StudyResults) -> Iterator[Table]:
    if not results.roar:
        return
    test = results.sets[TEST]
    caption = (
        f"Accuracy in percent on {test['opinions']} test items, of a model trained and tested with "
        "only these words (keep) or without them (drop). 95% intervals are in brackets. "
        f"Always giving the majority class scores {test['majority']:.1f}."
    )
    if any(cell["reused_rationales"] for cell in results.roar.values()):
        caption += f" {REUSED_RATIONALES}"
    rows, cells = roar_rows(results.roar), []
    for row in rows:
        sides = [cell for cell in (row.keep, row.drop) if cell]
        cells.append(
            [
                row.title,
                cell_with_interval(row.keep),
                cell_with_interval(row.drop),
                " / ".join(f"{cell['masked']:.1f}" for cell in sides),
                " / ".join(dict.fromkeys(str(len(cell["runs"])) for cell in sides)),
                " / ".join(f"{cell['std']:.1f}" for cell in sides if cell["std"] is not None),
            ]
        )
    header = ["Words", "Keep", "Drop", "Words hidden (%)", "Seeds", "Standard deviation"]
    yield Table(RETRAINING, with_footnote(caption, any(r.supervised for r in rows)), header, cells)
    yield from _controls(results, "retraining", "Retraining")
    yield from (_on_sample(results, name) for name in results.samples)
    yield by_group("Retraining by label and domain", "Condition", results.roar)


def _on_sample(results: StudyResults, name: str) -> Table:
    (title, items), sample = _SAMPLES[name], results.samples[name]
    rows = []
    for row in results.select(f"{name} gaps", f"{name} rivals"):
        one, other, *difference = _difference(row)
        means = [f"{sample['accuracy'][each][0]:.1f}" for each in (one, other)]
        rows.append([one, means[0], other, means[1], *difference])
    noise = f" {ONE_SEED}" if has_one_seed(results, name) else ""
    return Table(
        title,
        f"Accuracy in percent on the {sample['items']} {items} 95% intervals are in brackets. "
        f"{TOGETHER}{noise}",
        ["Condition", "Accuracy", "Against", "Its accuracy", "Difference", "Verdict", "Seeds"],
        rows,
    )


def evaluator_tables(results: StudyResults) -> Iterator[Table]:
    evaluator = results.evaluator
    beside = (evaluator["retraining"] or {}).get("rows", {})
    rows = []
    for name, cell in evaluator["rows"].items():
        versus = ["", "", ""]
        if gap := beside.get(name):
            points = with_interval(gap["points"], "+.1f")
            versus = [f"{gap['retrained']:.1f}", points, gap["verdict"]]
        rows.append([starred(name, cell["supervised"]), cell_with_interval(cell), *versus])
    caption = (
        f"Accuracy in percent of one {evaluator['classifier']} model a seed, trained on randomly "
        "masked texts and then given each condition's test texts. It is not retrained. 95% "
        "intervals are in brackets."
    )
    if beside:
        caption += f" Differences are on the seeds that both have. {TOGETHER}"
    supervised = any(cell["supervised"] for cell in evaluator["rows"].values())
    header = ["Condition", "Evaluator", "Retrained", "Difference", "Verdict"]
    yield Table("One evaluator", with_footnote(caption, supervised), header, rows)
    yield from _controls(results, "evaluator", "The evaluator")


def by_group(title: str, kind: str, cells: Mapping[str, Mapping[str, Any]]) -> Table:
    """Return the accuracy for each label and domain, where there are a few of them."""
    columns, caption = [], "Accuracy in percent. ± is half of a 95% interval."
    for field in ("label", "domain"):
        groups = sorted({group for cell in cells.values() for group in cell[f"by_{field}"]})
        if len(groups) > _MOST_GROUPS:
            caption += f" The {len(groups)} {field}s are in the metrics, under by_{field}."
        elif len(groups) > 1:
            columns += [(f"by_{field}", group) for group in groups]
    rows = [
        [name, *(with_margin(cell[by][key]) if key in cell[by] else "" for by, key in columns)]
        for name, cell in cells.items()
    ]
    return Table(title, caption, [kind, *(group for _, group in columns)], rows if columns else [])


def has_one_seed(results: StudyResults, subject: str) -> bool:
    rows = results.select(f"{subject} gaps", f"{subject} rivals", f"{subject} areas")
    return all(len(row.seeds) == 1 for row in rows)


def _difference(row: ResultRow) -> list[str]:
    other = row.against or ", ".join(f"{length:g}" for length in row.lengths)
    return [row.name, other, with_interval(row.estimate, "+.1f"), row.verdict, str(len(row.seeds))]


def _controls(results: StudyResults, subject: str, name: str) -> Iterator[Table]:
    """Yield the tables of differences for "retraining" or "evaluator", which titles call `name`."""
    noise = ONE_SEED if has_one_seed(results, subject) else "They allow for the noise of training."

    def table(kind: str, title: str, caption: str, header: list[str]) -> Table:
        return Table(
            title,
            f"{caption} A verdict judges the choice of words. 95% intervals are in brackets. "
            f"{TOGETHER} {noise}",
            [*header, "Points of accuracy", "Verdict", "Seeds"],
            [_difference(row) for row in results.select(f"{subject} {kind}")],
        )

    caption = "Each condition's accuracy minus that of its control."
    if any("pattern-" in row.name for row in results.select(f"{subject} gaps")):
        caption += (
            " If a pattern condition scores above the condition none, the mask alone gives the "
            "label away."
        )
    yield table("gaps", f"{name} against controls", caption, ["Condition", "Control"])
    yield table(
        "rivals",
        f"{name}, one choice of words against another",
        "Each condition's accuracy minus that of the one it is set against.",
        ["Condition", "Against"],
    )
    if subject == "retraining":
        yield table(
            "areas",
            "Area between each method's curve and the random curve",
            "The mean difference in accuracy over rationale lengths from 0 to 100%. The curves "
            "meet at both ends.",
            ["Curve", "Lengths (%)"],
        )
