"""From rows of named fields to examples, for every format that has one opinion a row."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from absa.base.errors import AbsaError
from absa.data.limits import check_characters, checked_words
from absa.data.reading import Reading, ReadOptions
from absa.data.words import find_phrase, nearest, words_at
from absa.records import Example, Indices

NO_WORDS = "-"


class Row(NamedTuple):
    number: int
    fields: Mapping[str, str]


def add_rows(
    reading: Reading, rows: Iterable[Row], path: Path, options: ReadOptions, unit: str = "row"
) -> Reading:
    sentences: dict[str, str] = {}
    ids = set()
    for number, fields in rows:
        where = f"{path}, {unit} {number}"
        text = fields.get("text", "")
        offsets = checked_words(text, where)
        cells = {field: cell.strip() for field, cell in fields.items()}
        check_characters("".join(cell for field, cell in cells.items() if field != "text"), where)
        name = cells.get("id") or str(number)
        if name in ids:
            raise AbsaError(
                f"{where}: the id '{name}' is used twice. Give each {unit} its own, "
                "or leave that column unread with --column id="
            )
        ids.add(name)
        words = words_at(text, offsets)
        target = _marked(words, cells, "target", (), where, reading.counts)
        rationale = _marked(words, cells, "rationale", target or (), where, reading.counts)
        reading.examples.append(
            Example(
                id=name,
                text=text,
                words=words,
                offsets=offsets,
                aspect=cells.get("aspect") or None,
                label=cells.get("label") or None,
                rationales=() if rationale is None else (rationale,),
                target=target or (),
                domain=cells.get("domain") or options.domain,
                sentence=sentences.setdefault(text, name),
            )
        )
    reading.counts["sentences"] = len(sentences)
    return reading


def _marked(
    words: tuple[str, ...],
    cells: Mapping[str, str],
    field: str,
    anchor: Indices,
    where: str,
    counts: Counter[str],
) -> Indices | None:
    """The words that a cell quotes, with | between phrases. None for a blank cell."""
    cell = cells.get(field)
    if not cell:
        return None
    if cell == NO_WORDS or (field == "target" and cell == "NULL"):
        return ()
    marked: set[int] = set()
    for phrase in filter(str.strip, cell.split("|")):
        places = find_phrase(words, phrase)
        if not places:
            raise AbsaError(
                f"{where}: the {field} {phrase.strip()!r} is not in the text. Copy its words "
                "exactly, with | between separate phrases. If that column holds something else, "
                f"say what, as in --column label={field}, or leave it unread with --column {field}="
            )
        counts[f"{field}s_found_twice"] += len(places) > 1
        unused = [place for place in places if not marked.issuperset(place)]
        marked.update(nearest(unused or places, anchor))
    return tuple(sorted(marked))
