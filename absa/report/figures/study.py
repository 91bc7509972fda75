"""Which figures a study gets."""

from collections.abc import Iterator
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from absa.report.figures.agreement import agreement_curves, length_bars, span_bars
from absa.report.figures.clouds import word_clouds
from absa.report.figures.retraining import roar_boxes
from absa.report.figures.selectors import selector_dots
from absa.report.figures.style import STYLE, SUPERVISED, png, starred
from absa.report.findings import Findings
from absa.settings.data import TEST
from absa.study.params import ReportSettings


def draw_figures(findings: Findings, settings: ReportSettings) -> dict[str, bytes]:
    """PNG files, by name."""
    with matplotlib.rc_context(STYLE):
        return {
            f"{name}.png": png(figure, f"{settings.note} {SUPERVISED * supervised}".strip())
            for name, figure, supervised in _figures(findings, settings)
        }


def _figures(findings: Findings, settings: ReportSettings) -> Iterator[tuple[str, Figure, bool]]:
    if rows := findings.roar_rows():
        majority = findings.data["sets"][TEST]["majority"]
        yield "roar", roar_boxes(rows, majority), any(row.supervised for row in rows)
    places: dict[str, list[dict[str, Any]]] = {}
    for table in findings.selectors:
        places.setdefault(f"{table['set']}-{table['classifier']}", []).append(table)
    for where, tables in places.items():
        yield f"selectors-{where}", selector_dots(tables), bool(tables[0]["chosen"])
    length = findings.agreement["length"]
    supervised = {row["method"] for row in findings.agreement["methods"] if row["supervised"]}
    for name, human in findings.agreement["human"].items():
        yield f"lengths-{name}", length_bars(human["length_histogram"]), False
        for classifier in findings.classifiers:
            methods = {
                starred(each.method, each.method in supervised): each
                for each in findings.comparisons
                if (each.set, each.classifier) == (name, classifier)
            }
            where = f"{name}-{classifier}"
            curves = agreement_curves(methods, human["select_all"])
            yield f"agreement-{where}", curves, bool(supervised)
            spans = {title: each.figures["spans"] for title, each in methods.items()}
            bars = span_bars({"human": human["spans"], **spans}, length)
            yield f"spans-{where}", bars, bool(supervised)
            for title, each in methods.items():
                if not each.method.startswith("random"):
                    heading = f"{title} at {length:g}%, on {' and '.join(each.words_from)}"
                    clouds = word_clouds(heading, each.words, settings.cloud_words)
                    yield f"clouds-{where}-{each.method}", clouds, each.method in supervised
