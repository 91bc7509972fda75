"""Explanations for other programs: ERASER's scorer, and spreadsheets."""

import csv
import json
import re
from collections.abc import Sequence
from pathlib import Path

from absa.base.errors import AbsaError
from absa.evaluation.shapes import spans
from absa.report.explanation import Explanation

Cell = str | float | bool | None
SHEETS = (".xlsx", ".csv")
_HEADER: list[Cell] = [
    "id", "text", "aspect", "gold_label", "label", "probability", "method", "chosen_words",
    "truncated",
]  # fmt: skip
_MOST_IN_A_CELL = 32_767
# What a workbook's XML cannot hold, and what Excel would take for its way of writing that.
_ESCAPED_IN_XLSX = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_eraser(explanations: Sequence[Explanation], path: Path) -> None:
    """The results format of DeYoung et al. 2020. Each text is its own document."""
    if len({each.id for each in explanations}) < len(explanations):
        raise AbsaError("an ERASER file holds each id once. Write one for each method.")
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for each in explanations:
            # The format needs a number for every word, so unseen ones rank below all others.
            floor = min(score for score in each.scores if score is not None) - 1
            rationale = {
                "docid": each.id,
                "hard_rationale_predictions": [
                    {"start_token": start, "end_token": end} for start, end in spans(each.rationale)
                ],
                "soft_rationale_predictions": [floor if s is None else s for s in each.scores],
            }
            row = {
                "annotation_id": each.id,
                "classification": each.label,
                "classification_scores": each.probabilities,
                "rationales": [rationale],
            }
            file.write(json.dumps(row, ensure_ascii=False) + "\n")


def check_sheet_name(path: Path) -> None:
    if path.suffix.lower() not in SHEETS:
        raise AbsaError(f"{path}: a sheet's name must end in {' or '.join(SHEETS)}.")


def write_sheet(explanations: Sequence[Explanation], path: Path) -> None:
    """No text becomes a formula."""
    check_sheet_name(path)
    rows = [_HEADER, *map(_row, explanations)]
    if path.suffix.lower() == ".xlsx":
        _write_xlsx(rows, path)
        return
    # The byte-order mark makes Excel read UTF-8, and the apostrophe makes it read text.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [re.sub(r"^(?=\s*[=+\-@])", "'", c) if isinstance(c, str) else c for c in row]
            for row in rows
        )


def _row(each: Explanation) -> list[Cell]:
    phrases = (
        each.text[each.offsets[a][0] : each.offsets[b - 1][1]] for a, b in spans(each.rationale)
    )
    return [
        each.id, each.text, each.aspect, each.gold_label, each.label,
        each.probabilities[each.label], each.method, " | ".join(phrases), each.truncated,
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
