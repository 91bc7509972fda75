"""Explanations and tables in a terminal. Without colour, brackets mark the rationale."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from absa.base.terminal import bar_hidden, printable
from absa.report.shading import SHADES, pieces
from absa.report.tables.table import Table

if TYPE_CHECKING:
    from absa.results.explanation import Explanation

_TOP_WORDS = 5


def print_case(case: Sequence["Explanation"]) -> None:
    """Print one example, by each method."""
    console = _console()
    coloured = console.color_system not in (None, "standard") and not console.no_color
    heading, *lines = _case_lines(case, coloured)
    with bar_hidden():
        console.print(heading)
        for line in lines:
            console.print(Padding(line, (0, 0, 0, 2), expand=False))


def case_text(case: Sequence["Explanation"]) -> str:
    """Return what `print_case` prints where there is no colour."""
    heading, *lines = (line.plain for line in _case_lines(case, coloured=False))
    return "\n".join([heading, *(indent(line, "  ") for line in lines)])


def _case_lines(case: Sequence["Explanation"], coloured: bool) -> Iterator[Text]:
    first = case[0]
    heading = _plain(f"{first.label} {first.probabilities[first.label]:.2f}", "bold")
    heading += _plain(f"  about {first.aspect}" if first.aspect else "")
    heading += _plain(f"  labelled {first.gold_label}" if first.gold_label else "")
    heading += _plain(f"  scored for {first.for_label}" if first.for_label != first.label else "")
    yield _plain(f"{first.id}: ", "dim") + heading
    for each in case:
        yield _shaded(each, coloured)
        yield _plain(f"{each.method}: {_top_words(each)}", "dim")
        yield from (_plain(line) for line in (each.check, each.note) if line)
    if first.truncated:
        yield _plain(f"The model saw only {first.words_seen} of {len(first.words)} words.")


def print_tables(tables: Iterable[Table], findings: Iterable[str]) -> None:
    console = _console()
    for table in map(Table.without_empty_columns, tables):
        grid = Grid(*map(printable, table.header), box=box.SIMPLE_HEAD, pad_edge=False)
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
    return Text(printable(text), style)


def _shaded(explanation: "Explanation", coloured: bool) -> Text:
    text = Text()
    for piece in pieces(explanation):
        style = f"#000000 on {SHADES[piece.shade]}" if piece.shade and coloured else ""
        if piece.word is not None and piece.score is None:
            style = "dim strike"
        if piece.chosen:
            text += _plain(piece.text if coloured else f"[{piece.text}]", f"{style} bold underline")
        else:
            text += _plain(piece.text, style)
    return text


def _top_words(explanation: "Explanation") -> str:
    form = "+.3f" if explanation.signed else ".3f"
    top = list(explanation.clear_scores().items())[:_TOP_WORDS]
    words = "  ".join(f"{explanation.words[word]} {score:{form}}" for word, score in top)
    return (words or "no clear effect") + ("" if explanation.signed else "  (sizes, with no sign)")
