"""The error curves of the LIME benchmarks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from absa.report.figures.style import BLUE, GREY, ORANGE, STYLE, VERMILION, png

# Estimates of an error below this are noise around zero, which a log scale cannot show.
_FLOOR = 0.004


def draw(groups: Mapping[str, Any], title: str, path: Path) -> None:
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(11, 6.6))
        panels = figure.subplots(2, len(groups), sharey=True, sharex="row", squeeze=False)
        for column, (name, group) in zip(panels.T, groups.items(), strict=True):
            column[0].set_title(f"{name} ({group['sentences']} sentences)")
            for axes, cost in zip(column, ("seconds", "rows"), strict=True):
                _panel(axes, group["curves"], cost)
        for axes in panels[:, 0]:
            axes.set_ylabel("Relative error of the coefficients")
        figure.legend(
            *panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4
        )
        note = f"{title}. Bands are 95% bootstrap intervals, cut off at {_FLOOR}."
        path.write_bytes(png(figure, note))


def _panel(axes: Any, curves: Mapping[str, Any], cost: str) -> None:
    styles = zip(curves.items(), (VERMILION, ORANGE, BLUE), "osD", strict=True)
    for (series, points), colour, marker in styles:
        costs = [point[cost] for point in points]
        error, low, high = np.array([point["error"] for point in points]).clip(min=_FLOOR).T
        axes.loglog(costs, error, color=colour, marker=marker, markersize=4, label=series)
        axes.fill_between(costs, low, high, color=colour, alpha=0.12, linewidth=0)
    target = curves["lime"][-1]["error"][0]
    axes.axhline(target, color=GREY, linestyle=":", label="lime at 10,000 samples")
    axes.set_xlabel("Seconds a sentence" if cost == "seconds" else "Model rows a sentence")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter(NullFormatter())
    axes.set_yticks([0.005, 0.01, 0.02, 0.05, 0.1, 0.2])
    axes.grid()
