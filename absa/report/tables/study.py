"""Put a study's tables in order, and make those of its data, classifiers and agreement."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from absa.evaluation.agreement import BUCKETS
from absa.report.findings import StudyResults
from absa.report.tables.conditions import by_group, evaluator_tables, retraining_tables
from absa.report.tables.measures import extractor_tables, measure_tables, selector_tables
from absa.report.tables.table import (
    Picture,
    Table,
    cell_with_interval,
    starred,
    with_footnote,
    with_interval,
)
from absa.settings.data import TRAINING_SAMPLE


def with_spread(cell: Mapping[str, Any] | None) -> str:
    if cell is None:
        return ""
    return f"{cell['mean']:.1f}" + ("" if cell["std"] is None else f" ± {cell['std']:.1f}")


def tables_with_figures(
    results: StudyResults, pictures: Sequence[Picture]
) -> list[Table | Picture]:
    """Return each table followed by its figures, and then the figures that have no table."""
    tables = _tables(results)
    parts: list[Table | Picture] = []
    for table in tables:
        parts += [table, *(each for each in pictures if each.title == table.title)]
    titles = {table.title for table in tables}
    return [*parts, *(each for each in pictures if each.title not in titles)]


def agreement_title(name: str) -> str:
    return f"Agreement on {name}"


def words_title(classifier: str, method: str, name: str) -> str:
    return f"Most frequent words: {classifier}, {method}, {name}"


def _tables(results: StudyResults) -> list[Table]:
    accuracies = {
        f"{classifier} on {name}": cell
        for classifier, found in results.classifiers.items()
        for name, cell in found["accuracy"].items()
    }
    tables = [
        *retraining_tables(results),
        *evaluator_tables(results),
        _classifiers(results),
        _heeding(accuracies | {f"retrained: {name}": row for name, row in results.roar.items()}),
        by_group("Classifiers by label and domain", "Classifier", accuracies),
        *(_agreement(results, name) for name in results.agreement["human"]),
        *measure_tables(results),
        *extractor_tables(results.extractors),
        *selector_tables(results.selectors),
        _data(results.sets),
        *_word_tables(results),
    ]
    return [table for table in tables if table.rows]


def _word_tables(results: StudyResults) -> Iterator[Table]:
    for each in results.words:
        if each["method"].startswith("random"):
            continue
        rows = [
            [title, word, *(_count_and_rank(each["across"][word].get(b)) for b in BUCKETS)]
            for bucket, title in BUCKETS.items()
            for word in each["buckets"][bucket]["top"]
        ]
        buckets = [each["buckets"][bucket] for bucket in BUCKETS]
        yield Table(
            words_title(each["classifier"], each["method"], each["set"]),
            f"Counts in {' and '.join(each['words_from'])}, averaged over seeds, each with the "
            "word's rank in that column.",
            ["Most frequent in", "Word", *BUCKETS.values()],
            [*rows, ["", "", *(f"{b['tokens']} words, {b['types']} distinct" for b in buckets)]],
        )


def _count_and_rank(found: list[float] | None) -> str:
    return "{:g} ({})".format(*found) if found else "0"


def _classifiers(results: StudyResults) -> Table:
    return Table(
        "Classifiers",
        "Accuracy in percent on unmasked text, with a 95% interval. That on the training set is "
        f"from at most {TRAINING_SAMPLE:,} of the items that it learnt from.",
        ["Classifier", "Set", "Items", "Accuracy", "Majority class", "On the training set"],
        [
            [
                classifier,
                name,
                str(counts["opinions"]),
                cell_with_interval(cell),
                f"{counts['majority']:.1f}",
                with_spread(found.get("training_accuracy")),
            ]
            for classifier, found in results.classifiers.items()
            for name, cell in found["accuracy"].items()
            for counts in [results.sets[name]]
        ],
    )


def _heeding(cells: Mapping[str, Any]) -> Table:
    rows = []
    for name, cell in cells.items():
        on_mixed = ["", "", ""]
        if mixed := cell.get("mixed"):
            on_mixed = [
                str(mixed["items"]),
                with_interval(mixed["accuracy"]),
                f"{mixed['blind']:.1f}",
            ]
        if "macro_f1" in cell:
            robust = with_spread(cell.get("with_copies"))
            rows.append([name, with_spread(cell["macro_f1"]), *on_mixed, robust])
    return Table(
        "Rare labels and mixed sentences",
        "Figures in percent that plain accuracy hides. A mixed sentence has aspects that differ in "
        "their labels, and the blind best is the most that a model which ignores the aspect can "
        "score on those. With copies, an item counts only if its changed copies are right too.",
        ["Model", "Macro-F1", "Mixed items", "Accuracy on them", "Blind best", "With copies"],
        rows,
    )


def _data(sets: Mapping[str, Any]) -> Table:
    columns = {
        "opinions": "Items",
        "sentences": "Sentences",
        "pairs": "Perturbed pairs",
        "words": "Words a text",
        "with_rationale": "With a rationale",
        "rationale_length": "Its length (%)",
        "rationale_sets": "Rationales a text",
    }
    return Table(
        "Data",
        "The last two are means over the items that have a human rationale. Its length is a share "
        "of the text's words.",
        ["Set", *columns.values()],
        [
            [name, *(f"{round(counts[key], 1):,}" if counts[key] else "" for key in columns)]
            for name, counts in sets.items()
            if counts["opinions"]
        ],
    )


def _agreement(results: StudyResults, name: str) -> Table:
    human = results.agreement["human"][name]
    rows = [row for row in results.agreement["methods"] if row["set"] == name]
    caption = (
        f"Weighted F in percent on the {human['items']} items with a human rationale. Choosing "
        f"every word gives {human['select_all']:.1f}. The best length and the oracle are picked "
        "using these items' human rationales, so they are upper bounds. 95% intervals are in "
        "brackets."
    )
    at_length = f"F at {results.agreement['length']:g}%"
    return Table(
        agreement_title(name),
        with_footnote(caption, any(row["supervised"] for row in rows)),
        ["Classifier", "Method", at_length, "Best length", "F at best length", "Length oracle"],
        [
            [
                row["classifier"],
                starred(row["method"], row["supervised"]),
                cell_with_interval(row["f"]),
                f"{row['best_length']:g}%",
                cell_with_interval(row["best_f"]),
                cell_with_interval(row["oracle_f"]),
            ]
            for row in rows
        ],
    )
