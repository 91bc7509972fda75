"""fastText: a text a line, with each of its labels as a word that starts with __label__."""

import re
from pathlib import Path

from absa.data.files import filled_lines
from absa.data.reader import Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.rows import Row, add_rows

# fastText's own examples put a comma between the label and the text.
_LABEL = re.compile(r"(?<![^\s,])__label__([^\s,]+)(?: ?,)?\s*")


def _read(path: Path, options: ReadOptions) -> Reading:
    reading, rows = Reading(), []
    for number, line in filled_lines(path, options.encoding):
        labels = _LABEL.findall(line)
        if not labels:
            reading.flag("texts_without_label", f"line {number}")
        rows.append(Row("line", number, {"text": _LABEL.sub("", line).strip(), "label": labels}))
    return add_rows(reading, rows, options)


READER = Reader(_read, lambda file: any(map(_LABEL.search, file.lines)))
