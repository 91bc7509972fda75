"""The trees of the Stanford Sentiment Treebank, with a label on each phrase."""

import re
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


def _recognises(file: Preview) -> bool:
    return any(re.match(r"\([0-4] \([0-4] ", line) for line in file.lines)


def _read(path: Path, options: ReadOptions) -> Reading:
    """With rationales derived from the phrases' labels (Carton et al. 2020)."""
    reading = Reading()
    for number, line in filled_lines(path, options.encoding):
        try:
            words, root = _tree(line.strip(" \t"))
        except (ValueError, IndexError):
            problem = "expected one tree with labels from 0 to 4, as in (3 (2 Quite) (3 good))"
            reading.bad_rows.append(BadRow(f"line {number}", problem))
            continue
        if root.label == _NEUTRAL:
            reading.flag("neutral_trees_left_out", f"line {number}")
            continue
        text, offsets = spaced(words)
        reading.examples.append(
            Example(
                id=str(number),
                text=text,
                words=tuple(words),
                offsets=offsets,
                label="positive" if root.label > _NEUTRAL else "negative",
                rationales=(root.rationale,),
                domain=options.domain,
                sentence=str(number),
            )
        )
    return reading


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
    return _Node(label, words, max(own, below), tuple(words) if own > below else parts)


READER = Reader(_read, _recognises)
