"""A grid of cells with a header somewhere near its top, from a text file or a workbook."""

from collections.abc import Sequence
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.bad_rows import BadRow, short
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.columns import Columns, column_key
from absa.data.tabular.rows import Row, note_columns

Grid = Sequence[Sequence[str]]
# The header is looked for in this many rows.
TOP_ROWS = 30
QUOTE_HINT = (
    "Put quotes around a text with a separator or a line break in it, name every column, and "
    "remove rows that are not examples."
)


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def find_header(grid: Grid, columns: Columns) -> tuple[int, int]:
    """The most fields that a top row names, and the index of the likeliest row that does."""
    fits = [columns.fit(cells) for cells in grid[:TOP_ROWS]]
    if not any(fits):
        return 0, next((index for index, cells in enumerate(grid) if not is_blank(cells)), 0)
    best = [index for index, fit in enumerate(fits) if fit == max(fits)]
    # A title such as "Reviews" names the text too.
    return max(fits), next((index for index in best if _widens(grid, index)), best[0])


def _widens(grid: Grid, top: int) -> bool:
    """Whether a row has more cells than those above it, and as many as those below."""
    above = max((sum(bool(cell.strip()) for cell in cells) for cells in grid[:top]), default=1)
    below = [cells for cells in grid[top + 1 : top + 4] if not is_blank(cells)]
    filled = sum(bool(cell.strip()) for cell in grid[top])
    return filled > above and bool(below) and all(fits_under(cells, grid[top]) for cells in below)


def grid_rows(
    grid: Grid, path: Path, options: ReadOptions, reading: Reading
) -> list[tuple[Row, Sequence[str]]]:
    """Each row under the header: its fields, and all its cells."""
    if all(map(is_blank, grid)):
        return []
    columns = Columns(options.columns)
    fields, top = find_header(grid, columns)
    header = grid[top]
    places = columns.places(header, str(path))
    if fields == 1 and not columns.names("text"):
        _check_is_header(grid, top, header[places["text"]].strip(), path)
    body = rows_under(grid, top, reading)
    rows = [Row("row", n, {field: cells[at] for field, at in places.items()}) for n, cells in body]
    rows = note_columns(header, places, rows, options, reading)
    return [(row, cells) for row, (_, cells) in zip(rows, body, strict=True)]


def _check_is_header(grid: Grid, top: int, name: str, path: Path) -> None:
    """In a file with no header, a text may be "Feedback". The rows above it would be lost."""
    if all(map(is_blank, grid[:top])) or column_key(name) == "text" or _widens(grid, top):
        return
    set_off = is_blank(grid[top - 1]) and not all(map(is_blank, grid[top + 1 : top + 2]))
    if not set_off:
        raise AbsaError(
            f"{path} has no header in its first row, and row {top + 1}, '{short(name)}', could be "
            "a header or a text. Add a first row that names the columns, such as 'text', or give "
            f"--format text to read each line as a text. If row {top + 1} is the header, say so "
            f"with --column text={short(name)}"
        )


def rows_under(grid: Grid, top: int, reading: Reading) -> list[tuple[int, Sequence[str]]]:
    """The numbered rows under the header. All others are counted in `reading`."""
    header, rows = grid[top], []
    reading.counts["title_rows"] = sum(not is_blank(cells) for cells in grid[:top])
    if reading.counts["title_rows"]:
        reading.warn(f"row {top + 1} is the header, and the rows above it are not read")
    for number, cells in enumerate(grid[top + 1 :], start=top + 2):
        if is_blank(cells):
            reading.counts["blank_rows"] += 1
        elif cells == header and len(header) > 1:
            reading.flag("repeated_headers", f"row {number}", "they are skipped")
        elif not fits_under(cells, header):
            width = width_of(header)
            count = width_of(cells) if len(cells) > width else len(cells)
            problem = f"{count} cell{'s' * (count != 1)} under {width} column{'s' * (width != 1)}"
            reading.bad_rows.append(BadRow(f"row {number}", problem, QUOTE_HINT))
        else:
            rows.append((number, cells))
    return rows


def fits_under(cells: Sequence[str], header: Sequence[str]) -> bool:
    """Separators at the end of a line do not count, in the header either."""
    return width_of(cells) <= width_of(header) <= len(cells)


def width_of(cells: Sequence[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)
