"""Find rows that are valid CSV but would be misread, because a quote is missing or stray."""

import re
from collections.abc import Sequence

from absa.data.checks import BadRow, shortened
from absa.data.labels import SENTIMENTS, label_key
from absa.data.reading import Reading, TableRow
from absa.data.tabular.grid import QUOTE_HINT

_CUT_HINT = (
    "Put quotes around a text with a separator in it. If the text is complete, give --format csv."
)
_STRAY_HINT = (
    "If they are separate texts, put each in quotes and double the quotation marks inside it, as "
    'in "a 15"" screen". If they are one text, say so with --format csv.'
)


def check_labels(
    rows: Sequence[TableRow], separator: str, reading: Reading, *, trust_quotes: bool
) -> None:
    """Record as bad the rows whose label shows that a text was cut in two or joined to others."""
    labelled = [row for row in rows if row.fields.get("label", "").strip()]
    # In prose, a space follows a comma.
    uncut = [row for row in labelled if not _after_text(row).startswith(" ")]
    known = SENTIMENTS | {label_key(row.fields["label"]) for row in uncut}

    def is_label(cell: str) -> bool:
        return label_key(cell) in known or re.fullmatch(r"[-+]?[\d.]+", cell.strip()) is not None

    for row in labelled:
        label, cells = row.fields["label"], row.cells
        if 2 * len(uncut) >= len(labelled) and not is_label(label):
            problem = (
                f"the label is '{shortened(label.strip())}', as if the text had been cut in two"
            )
            reading.bad_rows.append(BadRow(row.place, problem, QUOTE_HINT))
        elif not trust_quotes and "\n" in row.fields["text"]:
            lines = [line.split(separator) for line in separator.join(cells).split("\n")]
            at = cells.index(label)
            if all(len(line) == len(cells) and is_label(line[at]) for line in lines):
                reading.bad_rows.append(_joined(row, len(lines)))


def check_unread_cells(rows: Sequence[TableRow], separator: str, reading: Reading) -> None:
    """Record as bad the rows whose text seems to go on in a column that is not read."""
    # Then the writer does quote texts.
    if any(separator in row.fields["text"] for row in rows):
        return
    after = [(row, _after_text(row)) for row in rows]
    if 2 * sum(cell.startswith(" ") for _, cell in after) > len(after):
        return
    for row, cell in after:
        if not re.match(r" [^\W\d]", cell) or cell in row.fields.values():
            continue
        # A name or a title may start with a space too, but it does not carry a sentence on.
        is_clause = cell[1].islower() and len(cell.split()) > 1
        if is_clause and not row.fields["text"].endswith((".", "!", "?")):
            problem = (
                f"'{shortened(cell.strip())}' follows the text, as if the text had been cut in two"
            )
            reading.bad_rows.append(BadRow(row.place, problem, _CUT_HINT))
        else:
            reading.flag(
                "cells_that_start_with_a_space", "they are no part of the text", place=row.place
            )


def _after_text(row: TableRow) -> str:
    after = row.cells.index(row.fields["text"]) + 1
    return row.cells[after] if after < len(row.cells) else ""


def check_one_column(rows: Sequence[TableRow], content: str, reading: Reading) -> None:
    """Record as bad the texts that a stray quote seems to join, judging by the other quotes."""
    joined = [row for row in rows if "\n" in row.fields["text"]]
    if not joined:
        return
    bare, quoted = re.subn(r'(?m)^"(?:[^"]|"")*+"\r?$', "", content)
    # A program that writes CSV leaves no quotation mark bare, and has other texts to quote.
    if '"' not in bare and (quoted > len(joined) or '""' in content):
        return
    for row in joined:
        text = row.fields["text"]
        # A mark after a digit may mean inches.
        if '"' not in text and ('"' in bare or text[-1].isdigit()):
            reading.bad_rows.append(_joined(row, text.count("\n") + 1))
        else:
            reading.flag("texts_of_several_lines", "each is in one pair of quotes", place=row.place)


def _joined(row: TableRow, count: int) -> BadRow:
    problem = f"a quotation mark joins {count} lines that may be separate texts"
    return BadRow(row.place, problem, _STRAY_HINT)
