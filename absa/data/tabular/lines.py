"""Plain text, with one text a line."""

import re
from itertools import islice
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.bad_rows import short
from absa.data.files import numbered_lines, read_text
from absa.data.reader import Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.rows import Row, add_rows

_LABEL = r'"?(?i:pos|neg|neu|positive|negative|neutral|-?\d)"?'
# A model that is given such a line whole would read the answer in it.
_ANNOTATED = re.compile(
    rf"""
      \S\t
    | ^{_LABEL}\ ?[,;|] | ^(?i:positive|negative|neutral): | ^[01]\s
    | [,;|@]\ ?{_LABEL}$
    | \#\#\#\# | \$LABEL\$ | \|\|\|
    | ^\S+\ (?:O|[BIT]-\w+)(?:\ \S+)?$  # a word and its tag
    """,
    re.VERBOSE,
)


def _read(path: Path, options: ReadOptions) -> Reading:
    lines = list(numbered_lines(read_text(path, options.encoding).rstrip("\r\n")))
    rows = [Row("line", number, {"text": line}) for number, line in lines if line.strip()]
    top = [row.fields["text"].strip() for row in islice(rows, 30)]
    annotated = [line for line in top if _ANNOTATED.search(line)]
    enough = len(annotated) > 1 or any("\t" in line for line in annotated)
    if options.format is None and enough and 2 * len(annotated) > len(top):
        raise AbsaError(
            f"{path} seems to have labels or cells in its lines, as in '{short(annotated[0])}', "
            "but no header that names the text. Add one, name its format with --format, or give "
            "--format text to read each whole line as a text."
        )
    reading = Reading()
    reading.counts["blank_rows"] = len(lines) - len(rows)
    return add_rows(reading, rows, options)


READER = Reader(_read, lambda file: file.suffix in (".txt", ".text", ""))
