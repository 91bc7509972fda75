"""Read Excel workbooks."""

import io
import warnings
import zipfile
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError, suggest
from absa.data.checks import BadRow, check_size, name_a_few, shortened
from absa.data.files import read_bytes
from absa.data.reading import Reader, Reading, ReadOptions
from absa.data.tabular.columns import Columns
from absa.data.tabular.grid import Grid, column_numbers, find_header, grid_rows, is_blank, width_of
from absa.data.tabular.rows import add_rows

# Stands for a cell such as #REF!, and cannot be in a workbook's own text.
_ERROR = "\0"
_ERROR_HINT = "A text that starts with = or - needs its cell formatted as text."


def _read(path: Path, reading: Reading) -> None:
    sheets, options = _sheets(path), reading.options
    name = _chosen_sheet(sheets, path, options)
    if len(sheets) > 1:
        reading.notes.append(f"the sheet '{shortened(name)}' is read")
    grid = sheets[name]
    if grid and not column_numbers(grid, options.columns):
        # A cell cannot shift in a sheet, so what stands beside the table is only a remark.
        _, top = find_header(grid, Columns(options.columns))
        width = width_of(grid[top])
        for number, cells in enumerate(grid[top:], start=top + 1):
            if not is_blank(cells[width:]):
                reading.flag("cells_under_no_header", "they are not read", place=f"row {number}")
        grid = [*grid[:top], *(cells[:width] for cells in grid[top:])]
    rows = []
    for row in grid_rows(grid, reading):
        errors = [(field, cell) for field, cell in row.fields.items() if cell.startswith(_ERROR)]
        for field, cell in errors:
            problem = f"the {field} is the error {cell[1:]}"
            reading.bad_rows.append(BadRow(row.place, problem, _ERROR_HINT))
        if not errors:
            rows.append(row)
    add_rows(rows, reading)


def _chosen_sheet(sheets: dict[str, Grid], path: Path, options: ReadOptions) -> str:
    if options.sheet is not None:
        if options.sheet not in sheets:
            hint = suggest(options.sheet, map(shortened, sheets))
            raise AbsaError(f"{path} has no sheet '{options.sheet}'. {hint}")
        return options.sheet
    columns = Columns(options.columns)
    tables = [name for name, grid in sheets.items() if find_header(grid, columns)[0]]
    if len(tables) > 1:
        raise AbsaError(
            f"{path} has texts on several sheets: {name_a_few(tables)}. Choose one with --sheet "
            "(`sheet` in Python and params.yaml)."
        )
    filled = [name for name, grid in sheets.items() if not all(map(is_blank, grid))]
    return (tables or filled or list(sheets))[0]


def _sheets(path: Path) -> dict[str, Grid]:
    """Return each sheet's cells as text, with the saved values of formulas."""
    # Here, because it is slow to import and most files are not workbooks.
    from openpyxl import load_workbook

    content = io.BytesIO(read_bytes(path))
    sheets: dict[str, Grid] = {}
    try:
        check_size(
            sum(e.file_size for e in zipfile.ZipFile(content).infolist()), f"{path}, unpacked,"
        )
        # With defusedxml installed, openpyxl refuses entities.
        # Its warnings are about styles and extensions, which are not read.
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(content, read_only=True, data_only=True).worksheets:
                # Some programs write a wrong size, which would cut the table short.
                sheet.reset_dimensions()
                rows = [[_cell_text(cell) for cell in row] for row in sheet.iter_rows()]
                width = max(map(len, rows), default=0)
                sheets[sheet.title] = [r + [""] * (width - len(r)) if r else r for r in rows]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError, TypeError) as error:
        if "EntitiesForbidden" in f"{error!r}{error.__cause__!r}":
            raise AbsaError(f"{path} declares XML entities, which are refused.") from error
        raise AbsaError(
            f"{path} is not a readable .xlsx workbook. Save it again as one, with no password."
        ) from error
    if not sheets:
        raise AbsaError(f"{path} has no worksheet.")
    return sheets


def _cell_text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    text = "" if cell.value is None else unescape(str(cell.value))
    return _ERROR + text if cell.data_type == "e" else text


READER = Reader(_read, lambda file: file.suffix in (".xlsx", ".xlsm"), options=("sheet", "columns"))
