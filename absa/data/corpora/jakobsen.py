"""The rationales of Jakobsen et al. 2023: several people's for each sentence."""

import json
from dataclasses import replace
from pathlib import Path

from absa.data.bad_rows import RowError, short
from absa.data.limits import checked_words
from absa.data.reader import Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.delimited import named_rows, separator_for
from absa.data.words import overlapping, split_at_spaces, words_at
from absa.records import Example, Indices

# The files also describe the people. Those columns are never read.
COLUMNS = ("text_id", "sentence", "original_label", "label", "rationale_binary")


def _read(path: Path, options: ReadOptions) -> Reading:
    """A person's rationale counts only if they gave the sentence its original label."""
    reading = Reading()
    examples: dict[str, Example] = {}
    for number, (name, text, original, label, marks) in named_rows(path, options, COLUMNS, reading):
        with reading.row(place := f"row {number}"):
            if name not in examples:
                offsets = checked_words(text)
                examples[name] = Example(
                    id=name,
                    text=text,
                    words=words_at(text, offsets),
                    offsets=offsets,
                    label=original,
                    domain=options.domain,
                    sentence=name,
                )
            example = examples[name]
            if (example.text, example.label) != (text, original):
                raise RowError(f"text_id {short(name)} had another sentence or label before")
            if label == original:
                marked = _marked(example, marks)
                examples[name] = replace(example, rationales=(*example.rationales, marked))
                reading.counts["rationales"] += 1
            else:
                reading.flag("rationales_for_another_label", place, "they are not read")
    reading.examples = list(examples.values())
    return reading


def _marked(example: Example, marks: str) -> Indices:
    """People marked what lies between spaces, so "dull," has a comma that they did not choose."""
    chunks = split_at_spaces(example.text)
    try:
        chosen = [
            span for span, mark in zip(chunks, json.loads(marks), strict=True) if [0, 1].index(mark)
        ]
    except (ValueError, TypeError) as error:
        raise RowError(
            f"rationale_binary must list a 0 or 1 for each of the {len(chunks)} words"
        ) from error
    marked: list[int] = []
    for span in chosen:
        words = overlapping(example.offsets, *span)
        marked += [i for i in words if any(map(str.isalnum, example.words[i]))] or words
    return tuple(marked)


READER = Reader(_read, lambda file: separator_for(file.content, COLUMNS) is not None)
