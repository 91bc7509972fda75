"""The figure of accuracy after retraining."""

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from absa.report.figures.style import BLUE, GREY, INK, VERMILION, starred
from absa.report.findings import RoarRow

_FEWEST_FOR_A_BOX = 10
_BAND: dict[str, Any] = {"alpha": 0.25, "linewidth": 9, "solid_capstyle": "butt"}


def roar_boxes(rows: Sequence[RoarRow], majority: float) -> Figure:
    """For each condition: its interval, a dot for each run, and a box if there are many."""
    figure = Figure(figsize=(9, 1.9 + 0.32 * len(rows)))
    sides = figure.subplots(1, 2, sharex=True, sharey=True)
    titles = ("Keep only these words (higher is better)", "Drop these words (lower is better)")
    whole = next((row for row in rows if row.source is None), None)
    marks = [("majority class", majority, ":")]
    if whole is not None:
        cells = (("full text", whole.keep, "--"), ("no text", whole.drop, "-."))
        marks += [(name, cell["mean"], line) for name, cell, line in cells if cell]
    for axes, title, colour, side in zip(
        sides, titles, (BLUE, VERMILION), ("keep", "drop"), strict=True
    ):
        for name, level, line in marks:
            axes.axvline(level, color=GREY, linestyle=line, linewidth=1, label=name)
        for place, row in enumerate(rows):
            cell = getattr(row, side)
            if cell is None:
                continue
            runs = cell["runs"]
            ends = [end for end in cell["interval"] if end is not None]
            axes.plot(ends, [place] * len(ends), color=colour, **_BAND)
            if len(runs) >= _FEWEST_FOR_A_BOX:
                axes.boxplot(
                    runs,
                    positions=[place],
                    widths=0.6,
                    orientation="horizontal",
                    showfliers=False,
                    manage_ticks=False,
                    medianprops={"color": INK},
                )
            axes.plot(
                runs, [place] * len(runs), "o", color=colour, markersize=6 if len(runs) == 1 else 3
            )
            axes.annotate(
                f"{cell['mean']:.1f}",
                (max(*runs, *ends, cell["mean"]), place),
                xytext=(7, 0),
                textcoords="offset points",
                va="center",
                fontsize=9,
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
            )
        axes.set(title=title, xlabel="Test accuracy after retraining (%)")
        axes.margins(x=0.14)
        axes.grid(axis="y")
    sides[0].set_yticks(range(len(rows)), [starred(row.name, row.supervised) for row in rows])
    sides[0].set_ylim(len(rows) - 0.5, -0.5)
    sides[0].plot([], [], color=GREY, label="95% interval", **_BAND)
    sides[0].plot([], [], "o", color=GREY, markersize=4, label="one seed")
    figure.legend(*sides[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure
