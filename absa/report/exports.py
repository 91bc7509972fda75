"""Explanations for other programs: ERASER's scorer, and spreadsheets."""

import csv
import json
import re
import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from absa.base.errors import AbsaError
from absa.base.storage import replacing
from absa.rationales.spans import spans
from absa.report import eraser

if TYPE_CHECKING:
    from absa.results.explanation import Explanation

Cell = str | float | bool | None
SHEETS = (".xlsx", ".csv")
_HEADER: list[Cell] = [
    "id", "text", "aspect", "gold_label", "label", "probability", "method", "chosen_words",
    "truncated", "for_label", "note",
]  # fmt: skip
_MOST_IN_A_CELL = 32_767
# What a workbook's XML cannot hold, and what Excel would take for its way of writing that.
_ESCAPED_IN_XLSX = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# A reader that splits on semicolons or tabs meets our quotes in the middle of its cells, where
# they protect nothing. So for it a cell starts after each of those, and after each line break.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=(?:[^\S\t\r\n]|")*[=+\-@＝＋－＠])')
_ERASER_GUIDE = "README.txt"
_ERASER_MARK = "The data for ERASER's scorer, written by absa."


def eraser_paths(path: Path) -> list[Path]:
    """The results file and the folder beside it. Refuses a folder that another has made."""
    folder = path.parent / f"{path.name}.data"
    guide = folder / _ERASER_GUIDE
    ours = guide.is_file() and guide.read_bytes().startswith(_ERASER_MARK.encode())
    empty = folder.is_dir() and not any(folder.iterdir())
    if (folder.exists() or folder.is_symlink()) and not (ours or empty):
        raise AbsaError(
            f"{folder} exists, and the documents for {path.name} need that name. "
            "Move it, or write to another file."
        )
    return [path, folder]


def write_eraser(explanations: Sequence["Explanation"], path: Path) -> list[str]:
    """The results, and beside them the scorer's `--data_dir`. Returns how to score them."""
    if not explanations:
        raise AbsaError("there are no explanations to write.")
    if len({each.id for each in explanations}) < len(explanations):
        raise AbsaError("an ERASER file holds each id once. Write one for each method.")
    if any(each.for_label != each.label for each in explanations):
        raise AbsaError("ERASER's scorer measures the prediction. Explain without for_label.")
    _, folder = eraser_paths(path)
    splits = eraser.splits(explanations)
    files = {folder / "docs.jsonl": eraser.documents(explanations)}
    for name, split in splits.items():
        annotations, results = _split_paths(folder, name)
        files[annotations] = split.annotations
        if name != eraser.WHOLE:
            files[results] = split.results
    files[path] = eraser.results(explanations)
    # In ASCII, because the scorer opens files in the locale's encoding.
    texts = {file: "".join(f"{json.dumps(row)}\n" for row in rows) for file, rows in files.items()}
    # With no path of the user's, since the folder is made to be passed on.
    guide = [_ERASER_MARK, *_how_to_score(splits, Path(path.name), Path(folder.name))]
    _write_together({folder / _ERASER_GUIDE: "\n".join(guide) + "\n", **texts}, folder)
    for stale in {file for name in eraser.SPLITS for file in _split_paths(folder, name)} - {*files}:
        stale.unlink(missing_ok=True)
    return _how_to_score(splits, path, folder)


def _split_paths(folder: Path, name: str) -> tuple[Path, Path]:
    return folder / f"{name}.jsonl", folder / f"{name}.results.jsonl"


def _how_to_score(splits: dict[str, eraser.Split], path: Path, folder: Path) -> list[str]:
    lines = []
    for name, split in splits.items():
        results = path if name == eraser.WHOLE else _split_paths(folder, name)[1]
        flags = shlex.join(["--data_dir", str(folder), "--split", name, "--results", str(results)])
        lines.append(f"For {split.about}, give ERASER's metrics.py {flags}")
    return lines


def _write_together(texts: dict[Path, str], folder: Path) -> None:
    """No file is renamed into place before all are written."""
    with ExitStack() as stack:
        if not folder.exists() and folder.parent.is_dir():
            folder.mkdir()
            stack.callback(lambda: None if any(folder.iterdir()) else folder.rmdir())
        # The stack renames in reverse, and the first file is the one that marks the folder.
        for file, text in reversed(texts.items()):
            draft = stack.enter_context(replacing(file))
            draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")


def check_sheet_name(path: Path) -> None:
    if path.suffix.lower() not in SHEETS:
        raise AbsaError(f"{path}: a sheet's name must end in {' or '.join(SHEETS)}.")


def write_sheet(explanations: Sequence["Explanation"], path: Path) -> None:
    """No text becomes a formula."""
    check_sheet_name(path)
    rows = [_HEADER, *map(_row, explanations)]
    with replacing(path) as draft:
        (_write_xlsx if path.suffix.lower() == ".xlsx" else _write_csv)(rows, draft)


def _write_csv(rows: Sequence[Sequence[Cell]], path: Path) -> None:
    # The byte-order mark makes Excel read UTF-8, and the apostrophe makes it read text.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # The quotes keep a cell whole for a reader that splits on several separators at once.
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row]
            for row in rows
        )


def _row(each: "Explanation") -> list[Cell]:
    phrases = (
        each.text[each.offsets[a][0] : each.offsets[b - 1][1]] for a, b in spans(each.rationale)
    )
    return [
        each.id, each.text, each.aspect, each.gold_label, each.label,
        each.probabilities[each.label], each.method, " | ".join(phrases), each.truncated,
        each.for_label, each.note,
    ]  # fmt: skip


def _write_xlsx(rows: Sequence[Sequence[Cell]], path: Path) -> None:
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, start=1):
        for column, value in enumerate(row, start=1):
            if not isinstance(value, str):
                sheet.cell(number, column, value)
                continue
            text = _ESCAPED_IN_XLSX.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
            if len(text) > _MOST_IN_A_CELL:
                raise AbsaError(f"{row[0]}: its text is too long for a cell. Write a .csv instead.")
            sheet.cell(number, column, text).data_type = "s"
    book.save(path)
