"""The trees of the Stanford Sentiment Treebank, with a label on each phrase."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from absa.data.bad_rows import BadRow
from absa.data.files import filled_lines
from absa.data.reader import Preview, Reader
from absa.data.reading import Reading, ReadOptions
from absa.data.words import spaced
from absa.records import Example, Indices

_NEUTRAL = 2
# At ASCII spaces only: a word such as 8 1/2 holds a no-break space.
_TREE_TOKEN = re.compile(r"[()]|[^() ]+")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")"}


class _Node(NamedTuple):
    label: int
    words: range
    # The greatest distance from neutral, in this node or below it.
    strongest: int
    rationale: Indices
    children: "Sequence[_Node]"


# With the number of its line, and its words.
_Tree = tuple[int, list[str], _Node]


def _recognises(file: Preview) -> bool:
    return any(re.match(r"\([0-4] \([0-4] ", line) for line in file.lines)


def _trees(path: Path, options: ReadOptions, reading: Reading) -> Iterator[_Tree]:
    for number, line in filled_lines(path, options.encoding):
        try:
            yield number, *_tree(line.strip(" \t"))
        except (ValueError, IndexError):
            problem = "expected one tree with labels from 0 to 4, as in (3 (2 Quite) (3 good))"
            reading.bad_rows.append(BadRow(f"line {number}", problem))


def _read(path: Path, options: ReadOptions) -> Reading:
    """With rationales derived from the phrases' labels (Carton et al. 2020)."""
    reading = Reading()
    for number, words, root in _trees(path, options, reading):
        if root.label == _NEUTRAL:
            reading.flag("neutral_trees_left_out", f"line {number}")
        else:
            example = _example(str(number), words, root, options)
            reading.examples.append(replace(example, rationales=(root.rationale,)))
    return reading


def _read_phrases(path: Path, options: ReadOptions) -> Reading:
    """Each different phrase that is not neutral, whole sentences included."""
    reading, found = Reading(), set()
    for number, words, root in _trees(path, options, reading):
        nodes = [root]
        for node in nodes:
            nodes += node.children
            own = (*words[node.words.start : node.words.stop],)
            if node.label == _NEUTRAL:
                reading.counts["neutral_phrases_left_out"] += 1
            elif (own, node.label > _NEUTRAL) in found:
                reading.counts["repeated_phrases_left_out"] += 1
            else:
                found.add((own, node.label > _NEUTRAL))
                name = f"{number}:{node.words.start}-{node.words.stop}"
                reading.examples.append(_example(name, own, node, options))
    return reading


def _example(name: str, words: Sequence[str], node: _Node, options: ReadOptions) -> Example:
    text, offsets = spaced(words)
    return Example(
        id=name,
        text=text,
        words=tuple(words),
        offsets=offsets,
        label="positive" if node.label > _NEUTRAL else "negative",
        domain=options.domain,
        sentence=name,
    )


def _tree(line: str) -> tuple[list[str], _Node]:
    words: list[str] = []
    # For each open bracket: its label, its first word and its children so far.
    unclosed: list[tuple[int, int, list[_Node]]] = [(_NEUTRAL, 0, [])]
    tokens = iter(_TREE_TOKEN.findall(line))
    for token in tokens:
        if token == "(":
            unclosed.append((["0", "1", "2", "3", "4"].index(next(tokens, "")), len(words), []))
        elif token == ")":
            label, start, children = unclosed.pop()
            unclosed[-1][2].append(_node(label, range(start, len(words)), children))
        else:
            words.append(_BRACKETS.get(token, token))
    [(_, _, [root])] = unclosed
    if len(root.words) != len(words):
        raise ValueError("a word outside the tree")
    return words, root


def _node(label: int, words: range, children: list[_Node]) -> _Node:
    """A phrase is a rationale as a whole if it is stronger than every part of it."""
    if len(words) != (sum(len(child.words) for child in children) if children else 1):
        raise ValueError("a node holds one word, or other nodes")
    own, below = abs(label - _NEUTRAL), max((child.strongest for child in children), default=0)
    parts = tuple(word for child in children for word in child.rationale)
    return _Node(label, words, max(own, below), tuple(words) if own > below else parts, children)


READER = Reader(_read, _recognises)
PHRASES = Reader(_read_phrases)
