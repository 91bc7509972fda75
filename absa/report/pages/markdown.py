"""The Markdown page that a repository browser shows for a study's plots folder."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from absa.base.terminal import one_line
from absa.report.findings import Findings
from absa.report.tables.study import result_tables, word_tables
from absa.report.tables.table import Table


def markdown_page(findings: Findings, figures: Sequence[str], notes: Sequence[str]) -> str:
    parts = [
        "# Results",
        *map(_paragraph, notes),
        *map(markdown_table, result_tables(findings)),
        "## Figures" if figures else "",
        *(f"![{_escape(name.removesuffix('.png'))}]({quote(name)})" for name in figures),
        *map(markdown_table, word_tables(findings)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def markdown_grid(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_escape, line))} |" for line in lines)


def markdown_table(table: Table) -> str:
    table = table.without_empty_columns()
    # A heading loses the hashes at its end.
    title = re.sub(r"#(?=\s*$)", r"\\#", _escape(table.title))
    return f"## {title}\n\n{_paragraph(table.caption)}\n\n{markdown_grid(table.header, table.rows)}"


def _paragraph(text: str) -> str:
    """Its first characters could make it a heading, a list, a rule or code."""
    return re.sub(r"^(?=[#+-])|^(\d+)(?=[.)]( |$))", r"\1\\", _escape(text).strip())


def _escape(text: str) -> str:
    """The corpus's words are text, never markup. A line break would end a row or a heading."""
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", one_line(text))
