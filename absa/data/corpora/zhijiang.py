"""Read the Zhijiang Cup's table of Chinese reviews, and its table of aspect and opinion spans."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from absa.data.checks import RowError, shortened
from absa.data.reading import Preview, Reader, Reading, TableRow
from absa.data.tabular.delimited import named_rows, separator_for
from absa.data.tabular.rows import add_rows
from absa.data.words import overlapping
from absa.records import Example, Indices

SPAN_COLUMNS = (
    "id", "AspectTerms", "A_start", "A_end", "OpinionTerms", "O_start", "O_end", "Polarities",
)  # fmt: skip
_POLARITIES = {"正面": "positive", "负面": "negative", "中性": "neutral"}
_IMPLICIT = "_"


def _recognises(file: Preview) -> bool:
    """Recognise the file of spans. The file of reviews is read as any table is."""
    return separator_for(file.content, SPAN_COLUMNS) is not None


def _read(path: Path, reading: Reading) -> None:
    cells = named_rows(path, ("id", "Reviews"), reading)
    rows = (TableRow("row", number, {"id": name, "text": text}) for number, (name, text) in cells)
    add_rows(rows, reading)


def _attach_spans(reviews: Sequence[Example], path: Path, reading: Reading) -> None:
    """Give a review a rationale for each of its rows, and the label `mixed` if they disagree."""
    by_id = {review.id: review for review in reviews}
    found: dict[str, list[tuple[Indices, Indices, str]]] = defaultdict(list)
    for number, (name, *spans, polarity) in named_rows(path, SPAN_COLUMNS, reading):
        with reading.row(f"row {number}"):
            if name not in by_id or polarity not in _POLARITIES:
                raise RowError(f"expected the id of a review, and one of {', '.join(_POLARITIES)}")
            aspect, opinion = (_span(by_id[name], *part) for part in (spans[:3], spans[3:]))
            found[name].append((aspect, opinion, _POLARITIES[polarity]))
    for name, rows in found.items():
        labels = {label for _, _, label in rows}
        by_id[name] = replace(
            by_id[name],
            label=labels.pop() if len(labels) == 1 else "mixed",
            rationales=tuple(tuple(sorted({*aspect, *opinion})) for aspect, opinion, _ in rows),
            target=tuple(sorted({word for aspect, _, _ in rows for word in aspect})),
        )
    reading.counts["spans"] = sum(map(len, found.values()))
    reading.examples = list(by_id.values())


def _span(review: Example, term: str, start: str, end: str) -> Indices:
    if term == _IMPLICIT:
        return ()
    if not (start.isdecimal() and end.isdecimal() and review.text[int(start) : int(end)] == term):
        raise RowError(f"'{shortened(term)}' is not at {start} to {end} in review {review.id}")
    return overlapping(review.offsets, int(start), int(end))


READER = Reader(_read, _recognises, annotate=_attach_spans)
