"""Find the header and the rows in a grid of cells from a text file or a workbook."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from absa.base.errors import AbsaError
from absa.data.checks import BadRow, shortened
from absa.data.labels import SENTIMENTS, label_key
from absa.data.reading import Reading, TableRow
from absa.data.tabular.columns import Columns, column_key
from absa.data.tabular.rows import note_columns

Grid = Sequence[Sequence[str]]
NumberedCells = tuple[int, Sequence[str]]
# The header is looked for in this many rows.
TOP_ROWS = 30
QUOTE_HINT = (
    "Put quotes around a text with a separator or a line break in it, name every column, and "
    "remove rows that are not examples."
)


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def find_header(grid: Grid, columns: Columns) -> tuple[int, int]:
    """Return the number of fields that the likeliest header names, and that row's index."""
    first = next((index for index, cells in enumerate(grid) if not is_blank(cells)), 0)
    # Further down, a number is more likely a value than a column's name.
    last = first + 1 if _is_number(columns.chosen.get("text", "")) else TOP_ROWS
    fits = [columns.count_fields(cells) for cells in grid[:last]]
    if not any(fits):
        return 0, first
    best = [index for index, fit in enumerate(fits) if fit == max(fits)]
    # A title such as "Reviews" names the text too.
    return max(fits), next((index for index in best if _starts_table(grid, index)), best[0])


def _starts_table(grid: Grid, top: int) -> bool:
    """Say whether a row has more cells than those above it, and as many as those below."""
    above = max((sum(bool(cell.strip()) for cell in cells) for cells in grid[:top]), default=1)
    below = [cells for cells in grid[top + 1 : top + 4] if not is_blank(cells)]
    filled = sum(bool(cell.strip()) for cell in grid[top])
    return filled > above and bool(below) and all(fits_under(cells, grid[top]) for cells in below)


def _is_number(name: str) -> bool:
    return re.fullmatch(r"\d\d?", name) is not None


def column_numbers(grid: Grid, chosen: Mapping[str, str]) -> dict[str, str]:
    """Number the fields' columns from 1 if the table has no header. Otherwise return nothing.

    The numbers are the user's, or those of a column of texts and one of labels.
    """
    rows = [cells for cells in grid[:TOP_ROWS] if not is_blank(cells)]
    if not rows or Columns({}).names_a_field(rows[0]):
        return {}
    if "text" in chosen:
        if not all(map(_is_number, filter(None, chosen.values()))):
            return {}
        # pandas heads its columns 0, 1 and so on, and then texts stand under such a number.
        if len(rows) > 1:
            under = dict(zip(rows[0], rows[1], strict=False)).get(chosen["text"], "")
            if any(map(str.isalpha, under)):
                return {}
        return dict(chosen)
    if len(rows) > 1 and all(width_of(cells) == 2 for cells in rows):
        for text, label in ((0, 1), (1, 0)):
            if _are_labels([cells[label] for cells in rows]) and not _are_labels([rows[0][text]]):
                return {"text": str(text + 1), "label": str(label + 1), **chosen}
    return {}


def _are_labels(cells: Sequence[str]) -> bool:
    keys = [label_key(cell[:20]) for cell in cells]
    if set(keys) <= SENTIMENTS | {"-1", "0", "1"}:
        return True
    # Digits that never repeat may be ids.
    return len(set(keys)) < len(keys) and all(re.fullmatch(r"-?\d", key) for key in keys)


def grid_rows(grid: Grid, reading: Reading) -> list[TableRow]:
    """Return the rows under the header, each with its fields."""
    if all(map(is_blank, grid)):
        return []
    if numbers := column_numbers(grid, reading.options.columns):
        return _rows_without_header(grid, numbers, reading)
    columns = Columns(reading.options.columns)
    fields, top = find_header(grid, columns)
    header = grid[top]
    places = columns.places(header, reading.name)
    if fields == 1 and not columns.is_chosen("text"):
        _check_is_header(grid, top, header[places["text"]].strip(), reading.name)
    rows = [_row(number, cells, places) for number, cells in rows_under(grid, top, reading)]
    return note_columns(header, places, rows, reading)


def _row(number: int, cells: Sequence[str], places: Mapping[str, int]) -> TableRow:
    return TableRow("row", number, {field: cells[at] for field, at in places.items()}, cells)


def _rows_without_header(
    grid: Grid, numbers: Mapping[str, str], reading: Reading
) -> list[TableRow]:
    first = next(cells for cells in grid if not is_blank(cells))
    header = [str(number) for number in range(1, len(first) + 1)]
    for field, column in numbers.items():
        if column and column not in header:
            raise AbsaError(
                f"{reading.name} has no header, so its columns are numbered from 1 to "
                f"{len(header)}. The {field} cannot be in column {shortened(column)}."
            )
    places = Columns(numbers).places(header, reading.name)
    read = (
        f"column {at + 1} is the {field} ('{shortened(first[at])}')" for field, at in places.items()
    )
    reading.warn(f"there is no header; {', '.join(read)}")
    rows = _whole_rows(enumerate(grid, start=1), header, reading)
    return [_row(number, [cell.rstrip() for cell in cells], places) for number, cells in rows]


def _check_is_header(grid: Grid, top: int, name: str, path: str) -> None:
    """Refuse a header such as "Feedback" that may be a text, as the rows above would be lost."""
    if all(map(is_blank, grid[:top])) or column_key(name) == "text" or _starts_table(grid, top):
        return
    set_off = is_blank(grid[top - 1]) and not all(map(is_blank, grid[top + 1 : top + 2]))
    if not set_off:
        raise AbsaError(
            f"{path} has no header in its first row, and row {top + 1}, "
            f"'{shortened(name)}', could be "
            "a header or a text. Add a first row that names the columns, such as 'text', or give "
            f"--format text to read each line as a text. If row {top + 1} is the header, say so "
            f"with --column text={shortened(name)}"
        )


def rows_under(grid: Grid, top: int, reading: Reading) -> list[NumberedCells]:
    """Return the numbered rows under the header, and count all others in `reading`."""
    header, rows = grid[top], []
    reading.counts["title_rows"] = sum(not is_blank(cells) for cells in grid[:top])
    if reading.counts["title_rows"]:
        reading.warn(f"row {top + 1} is the header, and the rows above it are not read")
    for number, cells in _whole_rows(enumerate(grid[top + 1 :], start=top + 2), header, reading):
        if cells == header and len(header) > 1:
            reading.flag("repeated_headers", "they are skipped", place=f"row {number}")
        else:
            rows.append((number, cells))
    return rows


def _whole_rows(
    rows: Iterable[NumberedCells], header: Sequence[str], reading: Reading
) -> Iterator[NumberedCells]:
    """Yield the rows that fit the header. Count the blank ones, and record the rest as bad."""
    width = width_of(header)
    for number, cells in rows:
        if is_blank(cells):
            reading.counts["blank_rows"] += 1
        elif fits_under(cells, header):
            yield number, cells
        else:
            count = width_of(cells) if len(cells) > width else len(cells)
            problem = f"{_counted(count, 'cell')} under {_counted(width, 'column')}"
            reading.bad_rows.append(BadRow(f"row {number}", problem, QUOTE_HINT))


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def fits_under(cells: Sequence[str], header: Sequence[str]) -> bool:
    """Say whether a row has a cell for each column. Blank cells at the end do not count."""
    return width_of(cells) <= width_of(header) <= len(cells)


def width_of(cells: Sequence[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)
