"""Tables with one opinion a row."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from absa.base.errors import AbsaError
from absa.data.reading import Reading, ReadOptions, read_text
from absa.data.words import find_phrase, nearest, split_words, words_at
from absa.records import Example, Indices

COLUMNS = ("id", "text", "aspect", "label", "target", "rationale", "domain")
NO_WORDS = "-"


def read_csv(path: Path, options: ReadOptions) -> Reading:
    reading = Reading()
    sentences: dict[str, str] = {}
    ids = set()
    for number, row in _rows(path, read_text(path, options.encoding), reading.counts):
        where = f"{path}, row {number}"
        text = row["text"]
        offsets = split_words(text)
        if not offsets:
            raise AbsaError(f"{where}: the text is empty. Fill it in or delete the row.")
        name = row.get("id", "").strip() or str(number)
        if name in ids:
            raise AbsaError(f"{where}: the id '{name}' is used twice. Give each row its own.")
        ids.add(name)
        words = words_at(text, offsets)
        target = _marked(words, row, "target", (), where, reading.counts)
        rationale = _marked(words, row, "rationale", target or (), where, reading.counts)
        reading.examples.append(
            Example(
                id=name,
                text=text,
                words=words,
                offsets=offsets,
                aspect=row.get("aspect", "").strip() or None,
                label=row.get("label", "").strip().lower() or None,
                rationales=() if rationale is None else (rationale,),
                target=target or (),
                domain=row.get("domain", "").strip() or options.domain,
                sentence=sentences.setdefault(text, name),
            )
        )
    reading.counts["sentences"] = len(sentences)
    return reading


def _rows(path: Path, content: str, counts: Counter[str]) -> Iterator[tuple[int, dict[str, str]]]:
    first_line = content.lstrip().partition("\n")[0]
    delimiter = max(",;\t", key=first_line.count)
    rows = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, strict=True)
    header: list[str] = []
    try:
        for number, cells in enumerate(rows, start=1):
            if not "".join(cells).strip():
                counts["blank_rows"] += 1
            elif not header:
                header = _header(path, cells)
            elif len(cells) != len(header):
                raise AbsaError(
                    f"{path}, row {number}: {len(cells)} cells under {len(header)} columns. "
                    f"Put quotes around a text that contains {delimiter!r}."
                )
            else:
                yield number, dict(zip(header, cells, strict=True))
    except csv.Error as error:
        raise AbsaError(f"{path}, line {rows.line_num}: {error}. Check its quotes.") from error


def _header(path: Path, cells: list[str]) -> list[str]:
    header = [cell.strip().lower() for cell in cells]
    if "text" not in header:
        raise AbsaError(f"{path} has no column 'text'. Its first row is: {', '.join(cells)}.")
    for name in COLUMNS:
        if header.count(name) > 1:
            raise AbsaError(f"{path} has two columns called '{name}'. Rename one.")
    return header


def _marked(
    words: tuple[str, ...],
    row: Mapping[str, str],
    column: str,
    anchor: Indices,
    where: str,
    counts: Counter[str],
) -> Indices | None:
    """The words that a cell quotes, with | between phrases. None for a blank cell."""
    cell = row.get(column, "").strip()
    if not cell:
        return None
    if cell == NO_WORDS or (column == "target" and cell == "NULL"):
        return ()
    marked: set[int] = set()
    for phrase in filter(str.strip, cell.split("|")):
        places = find_phrase(words, phrase)
        if not places:
            raise AbsaError(
                f"{where}: the {column} {phrase.strip()!r} is not in the text. "
                "Copy its words exactly, with | between separate phrases."
            )
        counts[f"{column}s_found_twice"] += len(places) > 1
        unused = [place for place in places if not marked.issuperset(place)]
        marked.update(nearest(unused or places, anchor))
    return tuple(sorted(marked))
