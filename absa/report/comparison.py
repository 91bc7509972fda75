"""The tables and the figure of `absa evaluate`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import matplotlib
from matplotlib.figure import Figure

from absa.evaluation.verdicts import CONTROL, MEASURES, Score
from absa.report.figures.style import GREY, STYLE, method_colour, png
from absa.report.tables.table import Table, with_interval


def score_tables(scores: Sequence[Score]) -> Iterator[Table]:
    for name, rows in _by_measure(scores).items():
        measure = MEASURES[name]
        yield Table(
            f"{measure.title}: {measure.meaning}",
            f"In percent over {rows[0].examples} examples; {_direction(name)}. "
            "95% intervals are in brackets.",
            ["Method", "Mean", "Less random's", "Verdict"],
            [
                [
                    row.method,
                    with_interval((row.mean, row.low, row.high)),
                    ""
                    if row.method == CONTROL
                    else with_interval(
                        (row.difference, row.difference_low, row.difference_high), "+.1f"
                    ),
                    row.verdict,
                ]
                for row in rows
            ],
        )


def score_figure(scores: Sequence[Score]) -> bytes:
    measures = _by_measure(scores)
    methods = list(dict.fromkeys(score.method for score in scores))
    lines = len(measures) // 2
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(9, lines * (1.3 + 0.3 * len(methods))))
        panels = figure.subplots(
            lines, 2, sharey=True, squeeze=False, gridspec_kw={"hspace": 0.12}
        ).flat
        for axes, (name, rows) in zip(panels, measures.items(), strict=True):
            for place, row in enumerate(rows):
                colour = method_colour(row.method)
                axes.plot(row.mean, place, "o", color=colour)
                if row.low is not None and row.high is not None:
                    axes.plot([row.low, row.high], [place, place], color=colour)
                if row.method == CONTROL:
                    axes.axvline(row.mean, color=GREY, linestyle=":", linewidth=1)
            axes.set_yticks(range(len(methods)), methods)
            axes.set(title=f"{MEASURES[name].title} (%; {_direction(name)})")
            axes.set_ylim(len(methods) - 0.5, -0.5)
            axes.grid(axis="y")
        return png(figure, "Means with 95% intervals. The dotted line is random's mean.")


def _by_measure(scores: Sequence[Score]) -> dict[str, list[Score]]:
    return {name: list(rows) for name, rows in groupby(scores, key=lambda score: score.measure)}


def _direction(measure: str) -> str:
    return f"{'higher' if MEASURES[measure].sign > 0 else 'lower'} is better"
