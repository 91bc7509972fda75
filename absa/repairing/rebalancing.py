"""Changing training rows, so that a shortcut or a group's member no longer tells the label.

A shortcut is spread over the labels, not deleted. A model that never sees "Best Buy" in training
still takes it for praise.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from pandas import DataFrame

from absa.auditing.bias import biased_groups
from absa.auditing.editing import gaps
from absa.auditing.findings import Finding
from absa.auditing.groups import Group, swapped, with_text
from absa.auditing.phrases import Text
from absa.auditing.shortcuts import phrase_of
from absa.auditing.verdicts import counted
from absa.base.seeding import generator
from absa.data.labels import label_key
from absa.data.tabular.frames import python_value
from absa.data.tabular.spans import span_of
from absa.data.words import find_phrase, is_chinese
from absa.rationales.spans import spans
from absa.records import Example, Span

MARK = "rebalanced"
# A neighbour belongs to a shortcut if it stands beside it in this share of at least so many rows.
_NEARLY_ALWAYS, _FEWEST_ROWS, _MOST_NEIGHBOURS = 0.9, 10, 4
# A word elsewhere in the text belongs to it if each has the other in this share of its rows.
_MOSTLY = 2 / 3
_BLANK = Example(id="", text="", words=(), offsets=(), sentence="")


class _Edit(NamedTuple):
    """`text` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


class _Occurrence(NamedTuple):
    text: Text
    # The ranges of words that the shortcut's parts have in it.
    parts: list[Span]


class _Row:
    """A row's cells by their field, such as "text" or "label", and what has been done to it."""

    def __init__(self, cells: Mapping[str, Any]) -> None:
        self.cells = {field: python_value(cell) for field, cell in cells.items()}
        self.marks: list[str] = []
        self.changed: set[str] = set()
        label = self.cells["label"]
        self.label = "" if label is None else label_key(str(label))
        written = self.cells["text"]
        self.text = Text(with_text(_BLANK, written if isinstance(written, str) else ""))
        names = (self.cells.get(field) for field in ("aspect", "target"))
        self.aspects = [name for name in names if isinstance(name, str) and name]

    def edit(self, edits: Sequence[_Edit], mark: str) -> None:
        """Change the text, and keep the cells that point into it true."""
        old = new = self.text.example.text
        for start, end, text in reversed(edits):
            new = new[:start] + text + new[end:]

        def moved(span: Span) -> Span:
            # What is put in at either end of a span stays outside it.
            start, end = span
            growth = [(e.start, e.end, len(e.text) - (e.end - e.start)) for e in edits]
            before = sum(more for _, last, more in growth if last <= start)
            inside = sum(more for first, last, more in growth if last > start and first < end)
            return start + before, end + before + inside

        cells: dict[str, Any] = {"text": new}
        quote = self.cells.get("rationale")
        if isinstance(quote, str) and quote.strip() and quote in old:
            start, end = moved((old.index(quote), old.index(quote) + len(quote)))
            cells["rationale"] = new[start:end]
        span = span_of(self.cells.get("start"), self.cells.get("end"))
        if span and span[0] < span[1]:
            for field, offset in zip(("start", "end"), moved(span), strict=True):
                cells[field] = type(self.cells[field])(offset)
        self.cells |= cells
        self.changed.update(cells)
        self.text = Text(with_text(_BLANK, new))
        self.marks.append(mark)


def rebalanced(
    table: DataFrame, places: Mapping[str, int], findings: Sequence[Finding], seed: int
) -> tuple[DataFrame, list[str]]:
    """Return a changed copy of a table, and a sentence about each finding.

    `places` has the number of each field's column.
    """
    chosen = table.iloc[:, list(places.values())].itertuples(index=False, name=None)
    rows = [_Row(dict(zip(places, cells, strict=True))) for cells in chosen]
    usable = [row for row in rows if row.label and row.text.folded]
    notes = []
    if len(usable) < len(rows):
        lacking = counted(len(rows) - len(usable), "row")
        notes.append(f"Left as they were, for lack of a text or a label: {lacking}.")
    # Swaps come first, or they would break up a shortcut such as "Black Friday" that was spread.
    for finding in sorted(findings, key=lambda each: each.kind != "bias"):
        change = _swap if finding.kind == "bias" else _spread
        notes.append(change(usable, finding, generator("rebalance", seed, finding.what)))
    copy = table.copy()
    for field, place in places.items():
        if changed := [at for at, row in enumerate(rows) if field in row.changed]:
            column = copy.iloc[:, place].astype(object)
            column.iloc[changed] = [rows[at].cells[field] for at in changed]
            kind = table.dtypes.iloc[place]
            copy.isetitem(place, column.astype("category" if kind == "category" else kind).array)
    earlier = map(python_value, table[MARK]) if MARK in table else [None] * len(rows)
    pairs = zip(earlier, rows, strict=True)
    copy[MARK] = ["; ".join([str(old), *row.marks] if old else row.marks) for old, row in pairs]
    return copy, notes


def _spread(rows: Sequence[_Row], finding: Finding, random: np.random.Generator) -> str:
    """Put a shortcut into rows of the other labels, until each label has it equally often."""
    phrase = phrase_of(finding)
    occurrences, having, lacking = [], Counter[str](), defaultdict(list)
    for row in rows:
        if words := phrase.words_in(row.text):
            occurrences.append(_Occurrence(row.text, spans(words)[: len(phrase.forms[0])]))
            having[row.label] += 1
            row.marks.append(f'has "{finding.what}"')
        else:
            lacking[row.label].append(row)
    if not occurrences:
        return (
            f'"{finding.what}" is in no row, so the model has it from elsewhere, such as its '
            "pretraining. Try absa repair."
        )
    occurrences, partners = _with_partners(_with_neighbours(occurrences), rows)
    totals = Counter(row.label for row in rows)
    # By the count above chance, since a small label may have a high rate by accident.
    told = max(totals, key=lambda label: having[label] - totals[label] * having.total() / len(rows))
    rate, added = having[told] / totals[told], 0
    for label, free in lacking.items():
        wanted = max(round(rate * totals[label]) - having[label], 0)
        for at in random.permutation(len(free))[:wanted]:
            like = occurrences[random.integers(len(occurrences))]
            free[at].edit(list(_insertions(free[at], like, random)), f'added "{finding.what}"')
            added += 1
    counts = ", ".join(
        f"{having[label]:,} of {totals[label]:,} {label}" for label in sorted(totals)
    )
    along = "".join(f' "{word}" mostly comes with it, and is added too.' for word in partners)
    return (
        f'"{finding.what}" is in {counted(having.total(), "row")}: {counts}. It is added to '
        f"{added:,} more, so that every label has it in {rate:.0%} of its rows.{along}"
    )


def _with_neighbours(occurrences: list[_Occurrence]) -> list[_Occurrence]:
    """Take in the words that nearly always stand beside a shortcut, as "via" before "Helpdesk"."""
    for side in (0, -1) * _MOST_NEIGHBOURS if len(occurrences) >= _FEWEST_ROWS else ():
        beside = []
        for text, parts in occurrences:
            at = parts[0][0] - 1 if side == 0 else parts[-1][1]
            beside.append(text.folded[at] if 0 <= at < len(text.folded) else None)
        [(usual, count)] = Counter(beside).most_common(1)
        # The full stop before a signature is the end of the text's own last sentence.
        if usual in (None, ".", "。") or count < _NEARLY_ALWAYS * len(occurrences):
            continue
        for (_, parts), word in zip(occurrences, beside, strict=True):
            if word == usual:
                start, stop = parts[side]
                parts[side] = (start - 1, stop) if side == 0 else (start, stop + 1)
    return occurrences


def _with_partners(
    occurrences: list[_Occurrence], rows: Sequence[_Row]
) -> tuple[list[_Occurrence], list[str]]:
    """Take in the words that most rows with a shortcut have elsewhere, and few other rows do.

    Such a word tells the label just as well, so a model would turn to it next.
    """
    elsewhere = []
    for text, parts in occurrences:
        own = {text.folded[at] for part in parts for at in range(*part)}
        elsewhere.append({word: at for at, word in enumerate(text.folded) if word not in own})
    together = Counter(word for each in elsewhere for word in each)
    partners = [
        word
        for word, count in together.items()
        if count >= max(_FEWEST_ROWS, _MOSTLY * len(occurrences))
        and count >= _MOSTLY * sum(word in row.text.vocabulary for row in rows)
    ]
    for (_, parts), places in zip(occurrences, elsewhere, strict=True):
        parts += [(places[word], places[word] + 1) for word in partners if word in places]
        parts.sort()
    return occurrences, partners


def _insertions(row: _Row, like: _Occurrence, random: np.random.Generator) -> Iterator[_Edit]:
    """Yield the edits that put a shortcut into a row, written and placed as in another row."""
    example = row.text.example
    named = (place for name in row.aspects for place in find_phrase(example.words, name))
    free = gaps(replace(example, target=tuple(word for place in named for word in place)))
    places = np.sort(random.choice(free, len(like.parts)))
    if like.parts[0][0] == 0:
        places[0] = 0
    if like.parts[-1][1] == len(like.text.folded):
        places[-1] = len(example.words)
    for place, (start, stop) in zip(places, like.parts, strict=True):
        written = like.text.written((start, stop - 1))
        space = "" if is_chinese(written) else " "
        if place < len(example.words):
            yield _Edit(example.offsets[place][0], example.offsets[place][0], written + space)
        else:
            yield _Edit(example.offsets[-1][1], example.offsets[-1][1], space + written)


def _swap(rows: Sequence[_Row], finding: Finding, random: np.random.Generator) -> str:
    """Deal a group's members evenly among each label's rows that mention it."""
    mentioning = changed = 0
    for group in biased_groups(finding):
        # The model may have learnt the bias from any sense of these, as from "a black screen".
        odd = [*finding.definition["members"], finding.definition["reference"]]
        in_any_sense = Group(group.name, tuple(filter(group.member, odd)))
        order = random.permutation(group.members).tolist()
        dealers = {label: cycle(order) for label in {row.label for row in rows}}
        for row in (rows[at] for at in random.permutation(len(rows))):
            text = row.text.example.text
            places = in_any_sense.mentions(text) or group.mentions(text)
            old = text[slice(*places[0])] if places else ""
            if not old or any(old.lower() in name.lower().split() for name in row.aspects):
                continue
            mentioning += 1
            member = next(dealers[row.label])
            if member.lower() != old.lower():
                row.edit(_swaps(text, places, member), f'"{member}" for "{old}"')
                changed += 1
    if not mentioning:
        return (
            f"No row has a word for {finding.what}, so the model has that bias from elsewhere, "
            "such as its pretraining. Try absa repair."
        )
    return (
        f"Words for {finding.what} are in {counted(mentioning, 'row')}. They are swapped in "
        f"{changed:,}, so that within each label all come equally often."
    )


def _swaps(text: str, places: Sequence[Span], member: str) -> list[_Edit]:
    """Return the edits that make a swap."""
    new, marks = swapped(text, places, member)
    edits, old_at, new_at = [], 0, 0
    for (start, end), (new_start, new_end) in zip(places, marks, strict=True):
        if start - old_at != new_start - new_at:
            # The article has changed: take it in, from just after its "a".
            kept = min(start - old_at, new_start - new_at) - 1
            start, new_start = old_at + kept, new_at + kept
        edits.append(_Edit(start, end, new[new_start:new_end]))
        old_at, new_at = end, new_end
    return edits
