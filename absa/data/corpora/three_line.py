"""Three lines an opinion: a text with $T$ in the target's place, the target, and the label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from absa.data.bad_rows import RowError
from absa.data.files import filled_lines
from absa.data.labels import label_key, unless_mapped
from absa.data.limits import MOST_CHARACTERS, check_length
from absa.data.reader import Preview, Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.tabular.rows import Row, add_examples, row_examples
from absa.data.words import overlapping
from absa.records import Example

_TARGET = "$T$"
_SIGNS = {"-1": "negative", "0": "neutral", "1": "positive"}


def _recognises(file: Preview) -> bool:
    """Not a table that has $T$ in its cells."""
    return any(_TARGET in line and "\t" not in line for line in file.lines)


def _read(path: Path, options: ReadOptions) -> Reading:
    # A block starts at each text, so that one missing line does not shift all that follows.
    blocks: list[tuple[int, list[str]]] = []
    for number, line in filled_lines(path, options.encoding):
        if _TARGET in line or not blocks:
            blocks.append((number, []))
        blocks[-1][1].append(line.strip())
    reading, names = Reading(), {}
    labels = {label_key(lines[-1]) for _, lines in blocks}
    # Without a -1, a 0 may be negative or neutral: files of both kinds exist.
    if "-1" in labels and labels <= _SIGNS.keys():
        names = unless_mapped(_SIGNS, options.label_map)
    if names:
        reading.warn(", ".join(f"{number} is read as {name}" for number, name in names.items()))
    return add_examples(reading, _examples(blocks, names, options, reading))


def _examples(
    blocks: Sequence[tuple[int, list[str]]],
    names: dict[str, str],
    options: ReadOptions,
    reading: Reading,
) -> Iterator[tuple[Row, Example]]:
    for number, lines in blocks:
        with reading.row(f"line {number}"):
            if len(lines) != 3 or _TARGET not in lines[0]:
                raise RowError(
                    "expected three lines: a text with $T$, the target and the label",
                    "If each line is a text, give --format text.",
                )
            (*before, last), target, label = lines[0].split(_TARGET), *lines[1:]
            length = sum(map(len, before)) + len(before) * len(target) + len(last)
            check_length(length, MOST_CHARACTERS, "characters")
            text, spans = "", []
            for part in before:
                text += part + target
                spans.append((len(text) - len(target), len(text)))
            label = names.get(label_key(label), label)
            row = Row("line", number, {"text": text + last, "aspect": target, "label": label})
            for _, example in row_examples([row], options, reading):
                words = {word for span in spans for word in overlapping(example.offsets, *span)}
                yield row, replace(example, target=tuple(sorted(words)))


READER = Reader(_read, _recognises)
