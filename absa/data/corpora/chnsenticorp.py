"""ChnSentiCorp: 0 or 1, a tab and a Chinese review. Nothing tells it from any other table."""

from pathlib import Path

from absa.data.bad_rows import BadRow
from absa.data.files import filled_lines
from absa.data.labels import BINARY_LABELS
from absa.data.reader import Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.rows import Row, add_rows

_HEADER = "label\ttext_a"


def _read(path: Path, options: ReadOptions) -> Reading:
    reading = Reading()
    rows: list[Row] = []
    for number, line in filled_lines(path, options.encoding):
        label, _, text = line.partition("\t")
        if label in BINARY_LABELS:
            rows.append(Row("line", number, {"text": text, "label": BINARY_LABELS[label]}))
        elif rows or line.strip() != _HEADER:
            reading.bad_rows.append(BadRow(f"line {number}", "expected 0 or 1, a tab and the text"))
    return add_rows(reading, rows, options)


READER = Reader(_read)
