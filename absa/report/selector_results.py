"""The table and the figure that compare selectors."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure

from absa.report.figures.style import GREY, INK, SUPERVISED, method_colour, starred
from absa.report.tables.table import Table, with_interval

_COMPARED = {
    "f": "Weighted F",
    "token_f1": "Token F1",
    "sufficiency": "Sufficiency",
    "comprehensiveness": "Comprehensiveness",
    "words": "Words",
}


def selector_tables(tables: Sequence[Mapping[str, Any]]) -> Iterator[Table]:
    for table in tables:
        rows = table["rows"]
        measures = [name for name in _COMPARED if name in rows[0]]
        caption = (
            f"Over {table['items']} items, with the first seed. Beside each figure is its "
            f"difference from {table['baseline']}, with a paired 95% interval. Lower sufficiency "
            "is better."
        )
        if "oracle_f" in table:
            caption += (
                f" The gap runs from {table['baseline']} to the length oracle's F of "
                f"{table['oracle_f'][0]:.1f}. In hindsight the best fixed length is "
                f"{table['best_length']:g}%, with {table['best_length_f'][0]:.1f}."
            )
        if table["chosen"]:
            caption += (
                f" Cross-validation on training items favours {table['chosen']}. {SUPERVISED}"
            )
        cells = [
            {
                "Selector": starred(row["selector"], row["supervised"]),
                "Cross-validated F": with_interval([row["cross_validated_f"]]),
                "Gap closed (%)": with_interval(row.get("gap_closed") or [None], ".0f"),
                **{_COMPARED[name]: _beside(row, name, table["baseline"]) for name in measures},
                "Spans": f"{row['spans'][0]:.1f}",
            }
            for row in rows
        ]
        header = [name for name in cells[0] if any(row[name] for row in cells)]
        title = f"Selectors on {table['set']}: {table['classifier']}, {table['method']}"
        yield Table(title, caption, header, [[row[name] for name in header] for row in cells])


def _beside(row: Mapping[str, Any], measure: str, baseline: str) -> str:
    gap = with_interval(row["less_fixed"][measure], "+.1f")
    return f"{row[measure][0]:.1f}" + ("" if row["selector"] == baseline else f" ({gap})")


def selector_dots(tables: Sequence[Mapping[str, Any]]) -> Figure:
    """For one set and classifier: a panel a measure, a line a selector, a colour a method."""
    first = tables[0]["rows"]
    measures = [name for name in _COMPARED if name in first[0] and name != "token_f1"]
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
        axes.set_title(_COMPARED[measure] + better, color=INK)
        axes.set_yticks([place + 0.5 for place in range(len(first))], minor=True)
        axes.tick_params(axis="y", which="both", length=0)
        axes.grid(axis="y", which="minor", color=GREY, alpha=0.25)
    names = [starred(row["selector"], row["supervised"]) for row in first]
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure
