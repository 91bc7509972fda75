"""A table as plain text in cells, for a page or a terminal to lay out."""

from typing import NamedTuple


class Table(NamedTuple):
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
