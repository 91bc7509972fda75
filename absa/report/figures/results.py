"""The figures of an evaluation, of explanations and of an audit."""

import math
from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING

import matplotlib
from matplotlib.figure import Figure

from absa.auditing.findings import AuditRecord
from absa.base.errors import AbsaError
from absa.base.fonts import set_fonts
from absa.evaluation.verdicts import Score
from absa.report.figures.style import BLUE, GREY, INK, STYLE, VERMILION, method_colour
from absa.report.shading import SHADES, hue_of
from absa.report.tables.scores import MeasureInfo, by_measure
from absa.settings.names import CONTROL

if TYPE_CHECKING:
    from absa.results.explanation import Explanation

NOTE = "Means with 95% intervals. The dotted line is the mean of random scores."


def score_dots(scores: Sequence[Score], measures: Mapping[str, MeasureInfo]) -> Figure:
    """Draw a panel for each measure and length."""
    panels = by_measure(scores)
    columns = min(len(panels), 2)
    lines = math.ceil(len(panels) / columns)
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(4.5 * columns, lines * (1.4 + 0.3 * len(panels[0]))))
        for number, rows in enumerate(panels, start=1):
            axes, about = figure.add_subplot(lines, columns, number), measures[rows[0].measure]
            for place, row in enumerate(rows):
                colour = method_colour(row.method)
                axes.plot(row.mean, place, "o", color=colour)
                if row.low is not None and row.high is not None:
                    axes.plot([row.low, row.high], [place, place], color=colour)
                if row.method == CONTROL:
                    axes.axvline(row.mean, color=GREY, linestyle=":", linewidth=1)
            length = "" if rows[0].length is None else f" at {rows[0].length:g}% of the words"
            axes.set_yticks(range(len(rows)), [row.method for row in rows])
            axes.set(title=about.title + length, ylim=(len(rows) - 0.5, -0.5))
            label = f"percent; {about.direction}" if about.percent else about.direction
            axes.set_xlabel(label.capitalize())
            axes.grid(axis="y")
        set_fonts(figure)
        return figure


_WORDS = 10
_COLUMNS = 3


def word_bars(explanations: Sequence["Explanation"]) -> Figure:
    """Draw a panel for each explanation, with 95% intervals where the method gives errors."""
    columns = min(len(explanations), _COLUMNS)
    lines = math.ceil(len(explanations) / columns)
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(4 * columns, 3.2 * lines))
        for place, each in enumerate(explanations, start=1):
            axes = figure.add_subplot(lines, columns, place)
            top = dict(list(each.clear_scores().items())[:_WORDS])
            seen = [word for word, score in enumerate(each.scores) if score is not None]
            errors = dict(zip(seen, each.diagnostics.get("standard_errors", ()), strict=False))
            axes.barh(
                range(len(top)),
                list(top.values()),
                xerr=[1.96 * errors[word] for word in top] if errors and top else None,
                color=[SHADES[f"{hue_of(score, each.signed)}4"] for score in top.values()],
            )
            axes.set_yticks(range(len(top)), [each.words[word] for word in top])
            axes.set_ylim(max(len(top), 5) - 0.5, -0.5)
            axes.axvline(0, color=INK, linewidth=0.8)
            axes.set_title(f"{each.id}: {each.method}, for {each.for_label}", fontsize=10)
            axes.set_xlabel(fill(each.note, 50), fontsize=8)
        set_fonts(figure)
        return figure


_MOST_ROWS = 25


def effect_dots(record: AuditRecord) -> Figure:
    """Draw a panel for each label, with its strongest phrases."""
    panels = {
        label: rows[:_MOST_ROWS]
        for label in record.labels
        if (rows := [each for each in record.confirmed if each.label == label])
    }
    if not panels:
        raise AbsaError("no phrase is confirmed, so there is nothing to draw. Read the verdicts.")
    lines = max(map(len, panels.values()))
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(4.5 * len(panels), 1.4 + 0.24 * lines))
        for number, (label, rows) in enumerate(panels.items(), start=1):
            axes = figure.add_subplot(1, len(panels), number)
            for place, row in enumerate(rows):
                colour, effect = VERMILION if row.reason else BLUE, row.effect
                axes.plot([effect.low or 0, effect.high or 0], [place, place], color=colour)
                axes.plot(effect.mean or 0, place, "D" if row.reason else "o", color=colour)
            axes.axvline(0, color=GREY, linewidth=1)
            axes.set_yticks(range(len(rows)), [row.phrase for row in rows])
            axes.set(title=f"For {label}", ylim=(lines - 0.5, -0.5))
            axes.set_xlabel("Points of probability; ◆ marks a suspect")
            axes.grid(axis="y")
        set_fonts(figure)
        return figure
