"""Turn what people marked in a text into its opinions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from absa.data.checks import RowError, name_a_few
from absa.data.labels import SENTIMENTS, label_key, mapped_label
from absa.data.reading import Reading, TableRow
from absa.data.tabular.objects import named_fields
from absa.data.tabular.rows import row_example
from absa.data.tabular.spans import is_whole_words, span_of, text_of, words_between
from absa.data.words import fold
from absa.records import Example, Indices, Span

_TARGET, _RATIONALE = "target", "rationale"
_ROLES = dict.fromkeys(("target", "aspect", "asp"), _TARGET) | dict.fromkeys(
    ("rationale", "opinion", "evidence", "reason", "explanation", "sentiment"), _RATIONALE
)
_FILLERS = {"", "term", "span", "phrase", "word", "words", "expression"}


class Mark(NamedTuple):
    id: str
    start: int
    end: int
    tags: Sequence[str]
    # The marked text, if the tool gives it.
    quote: str = ""


class Link(NamedTuple):
    ends: tuple[str, str]
    tags: Sequence[str]


class Annotation(NamedTuple):
    """Holds one person's work on one text. The row has the text, its id and its label."""

    row: TableRow
    marks: Sequence[Mark] = ()
    links: Sequence[Link] = ()
    # A label for each target in turn, or with no targets for each span.
    choices: Sequence[str] = ()


class _MarkedWords(NamedTuple):
    id: str
    words: Indices
    is_target: bool
    labels: set[str]


def new_mark(
    name: object, start: object, end: object, tags: Sequence[object], quote: object
) -> Mark:
    if (span := span_of(start, end)) is None:
        raise RowError("a span needs a start and an end that are whole numbers")
    return Mark(str(name), *span, [*map(str, tags)], quote if isinstance(quote, str) else "")


def add_annotations(annotations: Sequence[Annotation], reading: Reading) -> None:
    """Add an example for each opinion, on which several people may have worked."""
    rows = named_fields([each.row for each in annotations], reading)
    if reading.options.columns.get("rationale") == "":
        annotations = [Annotation(each.row) for each in annotations]
    meanings = _meanings(annotations, rows, reading)
    people: dict[tuple[object, ...], list[tuple[TableRow, Example]]] = defaultdict(list)
    for annotation, row in zip(annotations, rows, strict=True):
        with reading.row(row.place):
            for e in _opinions(row_example(row, reading), annotation, meanings, reading):
                people[e.id, e.text, e.aspect, e.target].append((row, e))
    for work in people.values():
        row, _ = work[0]
        with reading.row(row.place):
            reading.add_opinion(_majority([example for _, example in work], reading), row)


def _meanings(
    annotations: Sequence[Annotation], rows: Sequence[TableRow], reading: Reading
) -> dict[str, set[str]]:
    """Map each tag to what it means: "target", "rationale", a label, two of these or nothing."""
    tags = {tag for each in annotations for mark in each.marks for tag in mark.tags}
    links = {tag for each in annotations for link in each.links for tag in link.tags}
    reading.tags.update(map(label_key, tags | links))
    renamed = {*map(label_key, reading.options.label_map)}
    classes = set()
    for row in rows:
        given = row.fields.get("label")
        classes |= {label_key(str(c)) for c in (given if isinstance(given, list) else [given])}
    meanings: dict[str, set[str]] = {}
    for tag in tags | links:
        new = mapped_label(tag, reading.options.label_map)
        parts = {*map(label_key, re.split(r"[\W_]", new or ""))} - _FILLERS
        if parts and parts <= SENTIMENTS | _ROLES.keys() and label_key(tag) not in renamed:
            meanings[tag] = {_ROLES.get(part, part) for part in parts}
        elif label_key(tag) in renamed | classes:
            meanings[tag] = {_ROLES.get(new or "", label_key(tag))} if new else set()
    unknown = sorted(tags - meanings.keys())
    if len(tags) == len(unknown) == 1:
        reading.warn(f"the spans tagged {name_a_few(unknown)} are read as rationales")
        meanings[unknown[0]] = {_RATIONALE}
    elif unknown:
        reading.warn(
            f"the spans tagged {name_a_few(unknown)} are not read. Say what they are with "
            "--label-map TAG=rationale, TAG=target or TAG=LABEL"
        )
    return defaultdict(set, meanings)


def _opinions(
    example: Example,
    annotation: Annotation,
    meanings: Mapping[str, set[str]],
    reading: Reading,
) -> Iterator[Example]:
    """Yield an opinion for each target if links or labels tell them apart, or else one in all."""
    roles = {_TARGET, _RATIONALE}
    spans = []
    for each in annotation.marks:
        meant = {part for tag in each.tags for part in meanings[tag]}
        if meant or not each.tags:
            if each.quote not in example.text:
                # Label Studio quotes a line break as a backslash and an n.
                each = each._replace(quote=each.quote.replace("\\n", "\n"))
            words = words_between(example, _offsets(example, each), each.quote, "span", reading)
            spans.append(_MarkedWords(each.id, words, _TARGET in meant, meant - roles))
    if annotation.choices:
        _label_spans([span for span in spans if span.is_target] or spans, annotation.choices)
    targets = [span for span in spans if span.is_target]
    reasons = [span for span in spans if not span.is_target]
    if not (targets and (annotation.links or any(target.labels for target in targets))):
        yield _opinion(example, targets, reasons, set(), reading)
        return
    used: set[str] = set()
    for target in targets:
        links = [link for link in annotation.links if target.id in link.ends]
        ends = {end for link in links for end in link.ends}
        alone = len(targets) == 1 and not links
        own = [reason for reason in reasons if alone or reason.id in ends]
        used.update(reason.id for reason in own)
        labels = {part for link in links for tag in link.tags for part in meanings[tag]} - roles
        labels |= target.labels
        if not labels:
            labels = {label for reason in own for label in reason.labels}
        yield _opinion(example, [target], own, labels, reading)
    for reason in reasons:
        if reason.id not in used:
            reading.flag("spans_linked_to_no_target", "they are not read")


def _label_spans(spans: Sequence[_MarkedWords], choices: Sequence[str]) -> None:
    if len(spans) != len(choices):
        raise RowError(
            f"its spans and its choices differ in number ({len(spans)} and {len(choices)})",
            "This export does not say which span a choice is for. Export the project as JSON.",
        )
    for span, choice in zip(spans, choices, strict=True):
        span.labels.add(choice)


def _opinion(
    example: Example,
    targets: Sequence[_MarkedWords],
    reasons: Sequence[_MarkedWords],
    labels: set[str],
    reading: Reading,
) -> Example:
    """Make one opinion. `labels` are the target's own, and come before the whole text's."""

    def mapped(labels: set[str]) -> dict[str | None, str]:
        return {mapped_label(each, reading.options.label_map): each for each in sorted(labels)}

    of_text = {example.label} if example.label else set()
    found = mapped(labels or of_text or {label for each in reasons for label in each.labels})
    if len(found) > 1:
        reading.flag("texts_with_spans_of_several_labels", "they are labelled mixed")
    marked: set[int] = set()
    for reason in reasons:
        if reason.labels and found.keys().isdisjoint({"mixed", "conflict", *mapped(reason.labels)}):
            reading.flag("spans_for_another_label", "they are not in the rationale")
        else:
            marked.update(reason.words)
    target = tuple(sorted({word for each in targets for word in each.words}))
    term = text_of(example, target) if len(targets) == 1 else None
    return replace(
        example,
        aspect=example.aspect or term,
        label="mixed" if len(found) > 1 else next(iter(found.values()), None),
        target=target or example.target,
        rationales=(tuple(sorted(marked)),) if marked else example.rationales,
    )


def _offsets(example: Example, mark: Mark) -> Span:
    """Return a mark's offsets in characters, though a browser counts an emoji as two."""
    stated, text = (mark.start, mark.end), example.text
    if text.isascii() or mark.start < 0:
        return stated
    units = text.encode("utf-16-le")
    start, end = (len(units[: 2 * at].decode("utf-16-le", "ignore")) for at in stated)
    # A span that was imported from Python counts an emoji as one.
    spans = [(start, end), stated] if 2 * mark.end <= len(units) else [stated]
    if mark.quote:
        fitting = [span for span in spans if fold(text[slice(*span)]) == fold(mark.quote)]
    else:
        fitting = [span for span in spans if is_whole_words(example, span)]
    return (fitting or spans)[0]


def _majority(people: Sequence[Example], reading: Reading) -> Example:
    """Return the opinion with the label that most people gave, and a rationale from each."""
    labels = [mapped_label(e.label, reading.options.label_map) for e in people]
    reading.tags.update(label_key(e.label or "") for e in people)
    votes = Counter(filter(None, labels)).most_common(2)
    if len(votes) > 1 and votes[0][1] == votes[1][1]:
        reading.flag("texts_with_tied_labels", "they get no label or rationale")
        return replace(people[0], label=None, rationales=())
    if len(votes) > 1:
        reading.flag("texts_with_disputed_labels", "only the majority's work is read")
    winner = votes[0][0] if votes else None
    agreed = [e for e, label in zip(people, labels, strict=True) if label in (winner, None)]
    return replace(
        people[0],
        label=people[labels.index(winner)].label,
        rationales=tuple(words for e in agreed for words in e.rationales),
    )
