"""The figure that compares selectors."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure

from absa.report.figures.style import GREY, INK, method_colour, starred
from absa.report.tables.selectors import TITLES


def selector_dots(tables: Sequence[Mapping[str, Any]]) -> Figure:
    """For one set and classifier: a panel a measure, a line a selector, a colour a method."""
    first = tables[0]["rows"]
    measures = [name for name in TITLES if name in first[0] and name != "token_f1"]
    figure = Figure(figsize=(10, 2 + len(first) * (0.2 + 0.1 * len(tables))))
    panels = figure.subplots(1, len(measures), sharey=True)
    for axes, measure in zip(panels, measures, strict=True):
        for number, table in enumerate(tables):
            colour, shift = (
                method_colour(table["method"]),
                0.7 * ((number + 0.5) / len(tables) - 0.5),
            )
            suffixes = list(dict.fromkeys(each["method"].partition("+")[2] for each in tables))
            marker = "os^Dv"[suffixes.index(table["method"].partition("+")[2]) % 5]
            for place, row in enumerate(table["rows"]):
                mean, *ends = row[measure]
                label = table["method"] if place == 0 else None
                axes.plot(mean, place + shift, marker, color=colour, markersize=4, label=label)
                if None not in ends:
                    axes.plot(ends, [place + shift] * 2, color=colour, linewidth=1)
        better = {"sufficiency": "\n(lower is better)", "words": ""}.get(
            measure, "\n(higher is better)"
        )
        axes.set_title(TITLES[measure] + better, color=INK)
        axes.set_yticks([place + 0.5 for place in range(len(first))], minor=True)
        axes.tick_params(axis="y", which="both", length=0)
        axes.grid(axis="y", which="minor", color=GREY, alpha=0.25)
    names = [starred(row["selector"], row["supervised"]) for row in first]
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure
