"""The Markdown page that a repository browser shows for a study's plots folder."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from absa.report.findings import Findings
from absa.report.tables.study import result_tables, word_tables
from absa.report.tables.table import Table


def markdown_page(findings: Findings, figures: Sequence[str], notes: Sequence[str]) -> str:
    parts = [
        "# Results",
        *map(_escape, notes),
        *map(_markdown, result_tables(findings)),
        "## Figures" if figures else "",
        *(f"![{name.removesuffix('.png')}]({quote(name)})" for name in figures),
        *map(_markdown, word_tables(findings)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def markdown_grid(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_escape, line))} |" for line in lines)


def _markdown(table: Table) -> str:
    lines = markdown_grid(table.header, table.rows)
    return f"## {_escape(table.title)}\n\n{_escape(table.caption)}\n\n{lines}"


def _escape(text: str) -> str:
    """The corpus's words are text, never markup."""
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text)
