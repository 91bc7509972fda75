"""Draw a study's figures, and say what each shows and which table it follows."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure

from absa.report.figures.agreement import agreement_curves, length_bars, span_bars
from absa.report.figures.intervals import roar_boxes, selector_dots
from absa.report.figures.style import STYLE, png
from absa.report.figures.words import word_clouds
from absa.report.findings import StudyResults
from absa.report.tables.conditions import RETRAINING, roar_rows
from absa.report.tables.measures import selector_title
from absa.report.tables.study import agreement_title, words_title
from absa.report.tables.table import Picture, starred, with_footnote
from absa.settings.data import TEST
from absa.study.evaluate.agreement import MethodAgreement
from absa.study.params import ReportSettings


class _Plot(NamedTuple):
    name: str
    figure: Figure
    table: str
    caption: str
    supervised: bool = False


def draw_figures(
    results: StudyResults, comparisons: Sequence[MethodAgreement], settings: ReportSettings
) -> list[Picture]:
    pictures = []
    with matplotlib.rc_context(STYLE):
        for plot in _plots(results, comparisons, settings):
            drawn = png(plot.figure, with_footnote(settings.note, plot.supervised).strip())
            pictures.append(Picture(plot.table, plot.caption, f"{plot.name}.png", drawn))
    return pictures


def _plots(
    results: StudyResults, comparisons: Sequence[MethodAgreement], settings: ReportSettings
) -> Iterator[_Plot]:
    if rows := roar_rows(results.roar):
        yield _Plot(
            "roar",
            roar_boxes(rows, results.sets[TEST]["majority"]),
            RETRAINING,
            "Accuracy after retraining with only the chosen words, and without them. Keeping a "
            "good method's words scores higher than keeping random ones, and dropping them lower.",
            any(row.supervised for row in rows),
        )
    places: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for table in results.selectors:
        places.setdefault((table["set"], table["classifier"]), []).append(table)
    for (name, classifier), tables in places.items():
        yield _Plot(
            f"selectors-{name}-{classifier}",
            selector_dots(tables),
            selector_title(tables[0]),
            f"Each selector with each method, for {classifier} on {name}. A mark is a mean, and "
            "its line a 95% interval.",
            bool(tables[0]["chosen"]),
        )
    for name, human in results.agreement["human"].items():
        for classifier in results.classifiers:
            own = [c for c in comparisons if (c.set, c.classifier) == (name, classifier)]
            yield from _agreement(results, own, settings.cloud_words)
        yield _Plot(
            f"lengths-{name}",
            length_bars(human["length_histogram"]),
            agreement_title(name),
            f"How much of a text the human rationales of {name} cover. The more their lengths "
            "vary, the less one fixed length can agree with them.",
        )


def _agreement(results: StudyResults, own: Sequence[MethodAgreement], most: int) -> Iterator[_Plot]:
    name, classifier = own[0].set, own[0].classifier
    human, length = results.agreement["human"][name], results.agreement["length"]
    supervised = {row["method"] for row in results.agreement["methods"] if row["supervised"]}
    methods = {starred(each.method, each.method in supervised): each for each in own}
    yield _Plot(
        f"agreement-{name}-{classifier}",
        agreement_curves(methods, human["select_all"]),
        agreement_title(name),
        f"Agreement with the human rationales at each length, for {classifier} on {name}. With "
        "several seeds, a faint line is one seed and a strong line their mean.",
        bool(supervised),
    )
    spans = {title: each.figures["spans"] for title, each in methods.items()}
    yield _Plot(
        f"spans-{name}-{classifier}",
        span_bars({"human": human["spans"], **spans}, length),
        agreement_title(name),
        f"How many unbroken spans a rationale has, for {classifier} on {name}. One span is a "
        "single phrase, and many are scattered words.",
        bool(supervised),
    )
    for title, each in methods.items():
        if not each.method.startswith("random"):
            heading = f"{title} at {length:g}%, on {' and '.join(each.words_from)}"
            yield _Plot(
                f"clouds-{name}-{classifier}-{each.method}",
                word_clouds(heading, each.words, most),
                words_title(classifier, each.method, name),
                f"Words by whether the human rationale has them, and that of {each.method} for "
                f"{classifier}. Within a panel, a larger word is more frequent.",
                each.method in supervised,
            )
