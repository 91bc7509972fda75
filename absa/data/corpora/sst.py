"""Read the Stanford Sentiment Treebank, and the rationales of Jakobsen et al. 2023 for it."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from absa.data.checks import RowError, expecting, new_example, shortened
from absa.data.files import filled_lines
from absa.data.labels import BINARY_LABELS
from absa.data.reading import Preview, Reader, Reading
from absa.data.tabular.delimited import named_rows, separator_for
from absa.data.words import overlapping, split_at_ascii_spaces, split_at_spaces
from absa.records import Example, Indices

_NEUTRAL = 2
# At ASCII spaces only: a word such as 8 1/2 holds a no-break space.
_TREE_TOKEN = re.compile(r"[()]|[^() ]+")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")"}
_TREE_SHAPE = "one tree with labels from 0 to 4, as in (3 (2 Quite) (3 good))"
# Jakobsen's files also describe the people. Those columns are never read.
_JAKOBSEN_COLUMNS = ("text_id", "sentence", "original_label", "label", "rationale_binary")


class _Subtree(NamedTuple):
    label: int
    words: range
    # The greatest distance from neutral, in this node or below it.
    strongest: int
    rationale: Indices
    children: "Sequence[_Subtree]"


def _is_sst2(file: Preview) -> bool:
    # In a .txt file, a leading number may be part of the text.
    labelled = [line for line in file.lines if line.partition(" ")[0] in BINARY_LABELS]
    return file.suffix in (".train", ".dev", ".test") and 2 * len(labelled) > len(file.lines)


def _read_sentences(path: Path, reading: Reading) -> None:
    for number, line in filled_lines(path, reading.options.encoding):
        with reading.row(f"line {number}"):
            label, _, text = line.strip().partition(" ")
            if label not in BINARY_LABELS:
                raise RowError("expected 0 or 1, a space and the text")
            example = new_example(str(number), text, split_at_spaces)
            reading.examples.append(replace(example, label=BINARY_LABELS[label]))


def _has_trees(file: Preview) -> bool:
    return any(re.match(r"\([0-4] \([0-4] ", line) for line in file.lines)


def _read_trees(path: Path, reading: Reading) -> None:
    """Add each sentence, with a rationale derived from its phrases (Carton et al. 2020)."""
    for number, line in filled_lines(path, reading.options.encoding):
        with reading.row(f"line {number}"), expecting(_TREE_SHAPE):
            words, root = _tree(line)
            if root.label == _NEUTRAL:
                reading.flag("neutral_trees_left_out")
            else:
                example = _example(str(number), words, root)
                reading.examples.append(replace(example, rationales=(root.rationale,)))


def _read_phrases(path: Path, reading: Reading) -> None:
    """Add each different phrase that is not neutral, whole sentences included."""
    found = set()
    for number, line in filled_lines(path, reading.options.encoding):
        nodes = []
        with reading.row(f"line {number}"), expecting(_TREE_SHAPE):
            words, root = _tree(line)
            nodes.append(root)
        for node in nodes:
            nodes += node.children
            own = tuple(words[node.words.start : node.words.stop])
            if node.label == _NEUTRAL:
                reading.counts["neutral_phrases_left_out"] += 1
            elif (own, node.label > _NEUTRAL) in found:
                reading.counts["repeated_phrases_left_out"] += 1
            else:
                found.add((own, node.label > _NEUTRAL))
                name = f"{number}:{node.words.start}-{node.words.stop}"
                with reading.row(name):
                    reading.examples.append(_example(name, own, node))


def _example(name: str, words: Sequence[str], node: _Subtree) -> Example:
    example = new_example(name, " ".join(words), split_at_ascii_spaces)
    return replace(example, label="positive" if node.label > _NEUTRAL else "negative")


def _tree(line: str) -> tuple[list[str], _Subtree]:
    words: list[str] = []
    # For each open bracket: its label, its first word and its children so far.
    unclosed: list[tuple[int, int, list[_Subtree]]] = [(_NEUTRAL, 0, [])]
    tokens = iter(_TREE_TOKEN.findall(line.strip(" \t")))
    for token in tokens:
        if token == "(":
            unclosed.append((["0", "1", "2", "3", "4"].index(next(tokens, "")), len(words), []))
        elif token == ")":
            label, start, children = unclosed.pop()
            unclosed[-1][2].append(_subtree(label, range(start, len(words)), children))
        else:
            words.append(_BRACKETS.get(token, token))
    [(_, _, [root])] = unclosed
    if len(root.words) != len(words):
        raise ValueError("a word outside the tree")
    return words, root


def _subtree(label: int, words: range, children: list[_Subtree]) -> _Subtree:
    """Make a subtree, which is a rationale as a whole if it is stronger than every part of it."""
    if len(words) != (sum(len(child.words) for child in children) if children else 1):
        raise ValueError("a node holds one word, or other nodes")
    own, below = abs(label - _NEUTRAL), max((child.strongest for child in children), default=0)
    parts = tuple(word for child in children for word in child.rationale)
    return _Subtree(label, words, max(own, below), tuple(words) if own > below else parts, children)


def _read_jakobsen(path: Path, reading: Reading) -> None:
    """Add each sentence, with the rationales of the people who gave it its original label."""
    examples: dict[str, Example] = {}
    rows = named_rows(path, _JAKOBSEN_COLUMNS, reading)
    for number, (name, text, original, label, marks) in rows:
        with reading.row(f"row {number}"):
            if name not in examples:
                examples[name] = replace(new_example(name, text), label=original)
            example = examples[name]
            if (example.text, example.label) != (text, original):
                raise RowError(f"text_id {shortened(name)} had another sentence or label before")
            if label == original:
                marked = _marked(example, marks)
                examples[name] = replace(example, rationales=(*example.rationales, marked))
                reading.counts["rationales"] += 1
            else:
                reading.flag("rationales_for_another_label", "they are not read")
    reading.examples = list(examples.values())


def _marked(example: Example, marks: str) -> Indices:
    """Return the words that a person marked, without the punctuation attached to them."""
    chunks = split_at_spaces(example.text)
    problem = RowError(f"rationale_binary must list a 0 or 1 for each of the {len(chunks)} words")
    try:
        pairs = list(zip(chunks, json.loads(marks), strict=True))
    except (ValueError, TypeError) as error:
        raise problem from error
    marked: list[int] = []
    for span, mark in pairs:
        if mark == 1:
            # People marked what lies between spaces, so they did not choose the comma of "dull,".
            words = overlapping(example.offsets, *span)
            marked += [i for i in words if any(map(str.isalnum, example.words[i]))] or words
        elif mark != 0:
            raise problem
    return tuple(marked)


SENTENCES = Reader(_read_sentences, _is_sst2)
TREES = Reader(_read_trees, _has_trees)
PHRASES = Reader(_read_phrases)
JAKOBSEN = Reader(
    _read_jakobsen, lambda file: separator_for(file.content, _JAKOBSEN_COLUMNS) is not None
)
