"""A grid of cells with a header somewhere near its top, from a text file or a workbook."""

from collections.abc import Sequence
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.columns import Columns, describe_columns
from absa.data.tabular.rows import Row, add_rows

Grid = Sequence[Sequence[str]]
# The header is looked for in this many rows.
TOP_ROWS = 30


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def find_header(grid: Grid, columns: Columns) -> tuple[int, int]:
    """The most fields that a top row names, and the index of the first row that names so many."""
    fits = [columns.fit(cells) for cells in grid[:TOP_ROWS]]
    if any(fits):
        return max(fits), fits.index(max(fits))
    return 0, next((index for index, cells in enumerate(grid) if not is_blank(cells)), 0)


def read_grid(grid: Grid, path: Path, options: ReadOptions, reading: Reading) -> Reading:
    if all(map(is_blank, grid)):
        return reading
    columns = Columns(options.columns)
    _, top = find_header(grid, columns)
    header = grid[top]
    places = columns.places(header, str(path))
    body = rows_under(grid, top, path, reading)
    reading.notes += describe_columns(header, places)
    rows = (Row(n, {field: cells[place] for field, place in places.items()}) for n, cells in body)
    return add_rows(reading, rows, path, options)


def rows_under(
    grid: Grid, top: int, path: Path, reading: Reading
) -> list[tuple[int, Sequence[str]]]:
    """The numbered rows under the header. All others are counted in `reading`."""
    header, rows = grid[top], []
    reading.counts["title_rows"] = sum(not is_blank(cells) for cells in grid[:top])
    if reading.counts["title_rows"]:
        reading.notes.append(f"row {top + 1} is the header, and the rows above it are not read")
    for number, cells in enumerate(grid[top + 1 :], start=top + 2):
        if is_blank(cells):
            reading.counts["blank_rows"] += 1
        elif cells == header and len(header) > 1:
            reading.counts["repeated_headers"] += 1
        elif not fits_under(cells, header):
            raise AbsaError(
                f"{path}, row {number}: {len(cells)} cells under {len(header)} columns. Put "
                "quotes around a text with a separator or a line break in it, and remove "
                "rows that are not examples."
            )
        else:
            rows.append((number, cells))
    return rows


def fits_under(cells: Sequence[str], header: Sequence[str]) -> bool:
    """Separators at the end of a line do not count."""
    return is_blank(cells[len(header) :]) and is_blank(header[len(cells) :])
