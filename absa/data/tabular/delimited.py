"""CSV and its kin, and plain text with one text a line."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.limits import MOST_CHARACTERS
from absa.data.reading import Reading, ReadOptions, numbered_lines, read_text
from absa.data.tabular.columns import Columns, column_key
from absa.data.tabular.grid import (
    TOP_ROWS,
    Grid,
    find_header,
    fits_under,
    is_blank,
    read_grid,
    rows_under,
)
from absa.data.tabular.rows import Row, add_rows

_SEPARATORS = ",;\t|"
# No text has it, so that under a header of one cell a comma is part of the text.
_NO_SEPARATOR = "\0"


def read_csv(path: Path, options: ReadOptions) -> Reading:
    content = read_text(path, options.encoding)
    columns = Columns(options.columns)
    separator = _separator(content, columns)
    reading = Reading()
    unquoted = _without_quoting(content, columns) if separator == "\t" else None
    try:
        grid = _parse(content, separator, path)
    except AbsaError:
        if unquoted is None:
            raise
        grid = []
    # Many tab-separated files never quote. In those, a text may well start with a quotation mark.
    if unquoted is not None and _filled(unquoted) > _filled(grid):
        grid = unquoted
        reading.notes.append("quotation marks are read as part of the text")
    return read_grid(grid, path, options, reading)


def read_lines(path: Path, options: ReadOptions) -> Reading:
    lines = list(numbered_lines(read_text(path, options.encoding).rstrip("\r\n")))
    rows = [Row(number, {"text": line}) for number, line in lines if line.strip()]
    reading = Reading()
    reading.counts["blank_rows"] = len(lines) - len(rows)
    return add_rows(reading, rows, path, options, "line")


def named_rows(
    path: Path, options: ReadOptions, names: Sequence[str], reading: Reading
) -> list[tuple[int, list[str]]]:
    """For a research table with fixed columns: each row's number, and its cells of those names."""
    content = read_text(path, options.encoding)
    separator = separator_for(content, names)
    grid = _parse(content, separator, path) if separator else []
    top = _row_naming(grid, names)
    if top is None:
        raise AbsaError(f"{path}: expected a header with the columns {', '.join(names)}.")
    places = [[*map(column_key, grid[top])].index(column_key(name)) for name in names]
    rows = rows_under(grid, top, path, reading)
    return [(number, [cells[place] for place in places]) for number, cells in rows]


def separator_for(content: str, names: Sequence[str]) -> str | None:
    """The one, if any, that gives a header with all these names."""
    return next((s for s in _SEPARATORS if _row_naming(_top(content, s), names) is not None), None)


def _row_naming(grid: Grid, names: Sequence[str]) -> int | None:
    wanted = {*map(column_key, names)}
    top = enumerate(grid[:TOP_ROWS])
    return next((index for index, cells in top if wanted <= {*map(column_key, cells)}), None)


def has_header(content: str, columns: Columns) -> bool:
    """A first line that names the text will do. A later one must name two fields."""
    fields, index = find_header(_top(content, _separator(content, columns)), columns)
    return fields > (index > 0)


def _separator(content: str, columns: Columns) -> str:
    """The one that gives the header with the most known fields, and then with the most cells."""

    def merit(separator: str) -> tuple[int, int]:
        top = _top(content, separator)
        fields, index = find_header(top, columns)
        return fields, len(top[index]) if top else 0

    return max(_NO_SEPARATOR + _SEPARATORS, key=merit)


def _top(content: str, separator: str) -> Grid:
    """Line by line, so that a stray quote in a title cannot swallow the header."""
    lines = islice(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", content), TOP_ROWS)
    return [
        next(csv.reader([line[1][:MOST_CHARACTERS]], delimiter=separator, skipinitialspace=True))
        for line in lines
    ]


def _parse(content: str, separator: str, path: Path) -> Grid:
    # A space after the separator belongs to the layout only if the header has it too.
    spaced = re.search(rf"\w\"?{re.escape(separator)} ", content.partition("\n")[0]) is not None
    rows = csv.reader(
        io.StringIO(content, newline=""), delimiter=separator, skipinitialspace=spaced, strict=True
    )
    grid: list[list[str]] = []
    try:
        grid.extend(rows)
    except csv.Error as error:
        mend = (
            f"A text may have {MOST_CHARACTERS:,} characters; or a quote is not closed."
            if "field limit" in str(error)
            else "Check its quotes."
        )
        raise AbsaError(f"{path}, row {len(grid) + 1}: {error}. {mend}") from error
    return grid


def _without_quoting(content: str, columns: Columns) -> Grid | None:
    """The lines split at tabs, if each of them is then a whole row."""
    grid = [line.split("\t") for _, line in numbered_lines(content)]
    fields, top = find_header(grid, columns)
    whole = all(is_blank(cells) or fits_under(cells, grid[top]) for cells in grid[top:])
    return grid if fields and whole else None


def _filled(grid: Grid) -> int:
    return sum(not is_blank(cells) for cells in grid)
