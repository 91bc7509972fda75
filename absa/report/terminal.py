"""Explanations and tables in a terminal. Without colour, brackets mark the rationale."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from absa.report.explanation import Explanation
from absa.report.shading import SHADES, pieces
from absa.report.tables.table import Table

_TOP_WORDS = 5
# Control codes and direction overrides could redraw the terminal.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def print_cases(cases: Iterable[Sequence[Explanation]]) -> None:
    console = _console()
    coloured = console.color_system not in (None, "standard") and not console.no_color
    for case in cases:
        first = case[0]
        heading = _plain(f"{first.label} {first.probabilities[first.label]:.2f}", "bold")
        heading += _plain(f"  about {first.aspect}" if first.aspect else "")
        heading += _plain(f"  labelled {first.gold_label}" if first.gold_label else "")
        console.print(_plain(f"{first.id}: ", "dim") + heading)
        for each in case:
            console.print(Padding(_shaded(each, coloured), (0, 0, 0, 2), expand=False))
            console.print(_plain(f"  {each.method}: {_top_words(each)}", "dim"))
        if first.truncated:
            seen = first.scores.index(None)
            console.print(f"  The model saw only the first {seen} of {len(first.words)} words.")


def print_tables(tables: Iterable[Table], findings: Iterable[str]) -> None:
    console = _console()
    for table in tables:
        grid = Grid(*table.header, box=box.SIMPLE_HEAD, pad_edge=False)
        for row in table.rows:
            grid.add_row(*map(_plain, row))
        console.print(_plain(table.title, "bold"), _plain(table.caption, "dim"), grid, sep="\n")
    for finding in findings:
        console.print(_plain(finding), soft_wrap=True)


def _console() -> Console:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        # A pipe has no width to wrap at.
        console.width = 1_000_000
    return console


def _plain(text: str, style: str = "") -> Text:
    return Text(_UNSAFE.sub("\ufffd", text.replace("\r\n", "\n")), style)


def _shaded(explanation: Explanation, coloured: bool) -> Text:
    text = Text()
    chosen = set(explanation.rationale)
    for piece in pieces(explanation.text, explanation.offsets, explanation.scores, chosen):
        style = f"#000000 on {SHADES[piece.shade]}" if piece.shade and coloured else ""
        if piece.is_word and piece.score is None:
            style = "dim strike"
        if piece.chosen:
            text += _plain(piece.text if coloured else f"[{piece.text}]", f"{style} bold underline")
        else:
            text += _plain(piece.text, style)
    return text


def _top_words(explanation: Explanation) -> str:
    pairs = zip(explanation.words, explanation.scores, strict=True)
    top = sorted(((w, s) for w, s in pairs if s is not None), key=lambda pair: -abs(pair[1]))
    return "  ".join(f"{word} {score:+.3f}" for word, score in top[:_TOP_WORDS])
