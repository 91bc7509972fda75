"""Write tables and shaded texts in LaTeX. They need the packages booktabs and xcolor."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from absa.base.terminal import one_line
from absa.report.shading import LEGEND, SHADES, Piece, pieces
from absa.report.tables.table import Table

if TYPE_CHECKING:
    from absa.results.explanation import Explanation

# pandas' own escaping leaves out <, >, |, brackets and stars, and does not cover a caption.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # A bracket or a star after a row's end would be read as its argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def latex_table(table: Table) -> str:
    table = table.without_empty_columns()
    rows = [[*map(_text, row)] for row in (table.header, *table.rows)]
    return _float("l" * len(table.header), rows, f"{table.title}. {table.caption}")


def latex_texts(case: Sequence["Explanation"]) -> str:
    """Write one example as a table, with its text shaded by each method."""
    first = case[0]
    rows = [[_text(each.method), "".join(map(_shaded, pieces(each)))] for each in case]
    about = f" about {first.aspect}" if first.aspect else ""
    notes = "".join(f" {each.method}: {each.note}" for each in case if each.note)
    caption = f"Predicted {first.label}{about}; scored for {first.for_label}. {LEGEND}{notes}"
    return _float(r"lp{0.75\linewidth}", [["Method", "Text"], *rows], caption)


def _shaded(piece: Piece) -> str:
    text = rf"\underline{{{_text(piece.text)}}}" if piece.chosen else _text(piece.text)
    if piece.word is not None and piece.score is None:
        return rf"\textcolor{{gray}}{{{text}}}"
    return (
        rf"\colorbox[HTML]{{{SHADES[piece.shade][1:].upper()}}}{{{text}}}" if piece.shade else text
    )


def _float(columns: str, rows: Sequence[Sequence[str]], caption: str) -> str:
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    lines = [
        r"\begin{table}",
        r"\centering\setlength{\fboxsep}{1pt}",
        rf"\begin{{tabular}}{{{columns}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        rf"\caption{{{_text(caption)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    return one_line(text).translate(_ESCAPES)
