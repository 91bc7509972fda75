"""Read formats that hold whole texts with at most a label: lines of text, and folders of files."""

import re
from collections.abc import Sequence
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.checks import MOST_CHARACTERS, BadRow, check_size, shortened
from absa.data.files import filled_lines, numbered_lines, read_text, visible_paths
from absa.data.labels import BINARY_LABELS
from absa.data.reading import Reader, Reading, TableRow
from absa.data.tabular.rows import add_rows

_LABEL = r'"?(?i:pos|neg|neu|positive|negative|neutral|-?\d)"?'
# A model that is given such a line whole would read the answer in it.
_ANNOTATED = re.compile(
    rf"""
      \S\ *\t
    | ^{_LABEL}\ ?[,;|] | ^(?i:positive|negative|neutral): | ^[01]\s
    | [,;|@]\ ?{_LABEL}$
    | \#\#\#\# | \$LABEL\$ | \|\|\|
    | ^\S+\ (?:O|[BIT]-\w+)(?:\ \S+)?$  # a word and its tag
    """,
    re.VERBOSE,
)
# A text may hold these signs too, so they are no separators of a table.
_LABELLED = re.compile(r"(?P<text>.*)(?:@|\|\|\|) ?(?P<label>(?i:positive|negative|neutral))")
# fastText's own examples put a comma between the label and the text.
_FASTTEXT_LABEL = re.compile(r"(?<![^\s,])__label__([^\s,]+)(?: ?,)?\s*")


def _read_text(path: Path, reading: Reading) -> None:
    lines = list(numbered_lines(read_text(path, reading.options.encoding).rstrip("\r\n")))
    rows = [TableRow("line", n, {"text": line.rstrip()}) for n, line in lines if line.strip()]
    reading.counts["blank_rows"] = len(lines) - len(rows)
    if reading.options.format is None:
        if labelled := _with_labels(rows):
            reading.warn(f"each line ends in its label, such as '{labelled[0].fields['label']}'")
            rows = labelled
        else:
            _refuse_annotated(rows, path)
    add_rows(rows, reading)


def _with_labels(rows: Sequence[TableRow]) -> list[TableRow]:
    """Split the label from the end of each line. Return nothing unless every line has one."""
    labelled = []
    for row in rows:
        match = _LABELLED.fullmatch(row.fields["text"])
        if not match:
            return []
        labelled.append(row._replace(fields=match.groupdict()))
    return labelled


def _refuse_annotated(rows: Sequence[TableRow], path: Path) -> None:
    top = [row.fields["text"].strip()[-MOST_CHARACTERS:] for row in rows[:30]]
    annotated = [line for line in top if _ANNOTATED.search(line)]
    enough = len(annotated) > 1 or any("\t" in line for line in annotated)
    if enough and 2 * len(annotated) > len(top):
        raise AbsaError(
            f"{path} seems to have labels or cells in its lines, as in "
            f"'{shortened(annotated[0])}', "
            "but no header that names the text. Add one, number the columns as in --column text=1 "
            "--column label=2, name its format with --format, or give --format text to read each "
            "whole line as a text."
        )


def _read_fasttext(path: Path, reading: Reading) -> None:
    rows = []
    for number, line in filled_lines(path, reading.options.encoding):
        text, labels = _FASTTEXT_LABEL.sub("", line).strip(), _FASTTEXT_LABEL.findall(line)
        if not labels:
            reading.flag("texts_without_label", place=f"line {number}")
        rows.append(TableRow("line", number, {"text": text, "label": labels}))
    add_rows(rows, reading)


def _read_chnsenticorp(path: Path, reading: Reading) -> None:
    rows: list[TableRow] = []
    for number, line in filled_lines(path, reading.options.encoding):
        label, _, text = line.partition("\t")
        if label in BINARY_LABELS:
            rows.append(TableRow("line", number, {"text": text, "label": BINARY_LABELS[label]}))
        elif rows or line.strip() != "label\ttext_a":
            reading.bad_rows.append(BadRow(f"line {number}", "expected 0 or 1, a tab and the text"))
    add_rows(rows, reading)


def _read_folders(path: Path, reading: Reading) -> None:
    """Read a folder for each label, with a file for each text, as IMDb's reviews come."""
    files = []
    for entry in visible_paths(path):
        for file in visible_paths(entry) if entry.is_dir() else [entry]:
            if file != entry and file.is_file() and file.suffix.lower() in (".txt", ""):
                files.append(file)
            else:
                reading.flag("paths_not_read", place=file.relative_to(path).as_posix())
    if not files:
        raise AbsaError(
            f"{path} is not a file, and has no folder of .txt files for each label. Give the "
            "name of a file, or of the folder that holds those of the labels."
        )
    # Folders such as train/pos lie a level down, and "train" is no label.
    for folder in dict.fromkeys(file.parent for file in files):
        if inner := next(filter(Path.is_dir, visible_paths(folder)), None):
            raise AbsaError(f"{inner} is a folder among texts. Move it, or read {folder} instead.")
    check_size(sum(file.stat().st_size for file in files), str(path))
    rows = []
    for number, file in enumerate(files, start=1):
        text = read_text(file, reading.options.encoding).replace("\r\n", "\n").strip()
        name = file.relative_to(path).as_posix()
        fields = {"id": name, "text": text, "label": file.parent.name}
        rows.append(TableRow(f"{name}, file", number, fields))
    add_rows(rows, reading)


TEXT = Reader(_read_text, lambda file: file.suffix in (".txt", ".text", ""))
FASTTEXT = Reader(_read_fasttext, lambda file: any(map(_FASTTEXT_LABEL.search, file.lines)))
# Nothing tells it from any other table, so it is read only by name.
CHNSENTICORP = Reader(_read_chnsenticorp)
FOLDERS = Reader(_read_folders, lambda file: file.path.is_dir())
