"""From a text's tokens to slots. A cluster is a word, or adjacent words that share a token."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from absa.models.tokens.slots import Role, Slots
from absa.records import Span


class Token(NamedTuple):
    id: int
    # The characters that it spells.
    span: Span


class Cluster(NamedTuple):
    # Each token, with the words that it spells.
    pieces: list[tuple[int, range]]
    # Each word, with the tokens that spell it when the others are hidden.
    alone: dict[int, list[int]]

    @property
    def most_tokens(self) -> int:
        return max(len(self.pieces), sum(max(len(ids), 1) for ids in self.alone.values()))


class Frame(NamedTuple):
    """What is around the text, and never hidden."""

    # (id, segment) pairs.
    before: Sequence[tuple[int, int]]
    after: Sequence[tuple[int, int]]
    # The text's own.
    segment: int = 0
    # Spellings of a prompt's characters that share a token with the first or the last word.
    opening: Sequence[int] = ()
    closing: Sequence[int] = ()


def words_of(token: Token, offsets: Sequence[Span]) -> range:
    """A token of white space alone goes with the next word."""
    start, end = token.span
    first = min(bisect_right(offsets, start, key=lambda span: span[1]), len(offsets) - 1)
    return range(first, max(bisect_left(offsets, end, key=lambda span: span[0]), first + 1))


def clusters(
    tokens: Sequence[Token], offsets: Sequence[Span], spell: Callable[[Span], list[int]]
) -> Iterator[Cluster]:
    """Runs of words that tokens tie together, such as `don` in do n't."""
    pieces = [(token.id, words_of(token, offsets)) for token in tokens]
    tied = {word for _, words in pieces for word in words[1:]}
    starts = [word for word in range(len(offsets)) if word not in tied]
    grouped: list[list[tuple[int, range]]] = [[] for _ in starts]
    for piece in pieces:
        grouped[bisect_right(starts, piece[1][0]) - 1].append(piece)
    for start, end, own in zip(starts, [*starts[1:], len(offsets)], grouped, strict=True):
        several = end - start > 1
        yield Cluster(own, {w: spell(offsets[w]) if several else [] for w in range(start, end)})


def lay_out(frame: Frame, body: Sequence[Cluster], mask_id: int, empty_id: int | None) -> Slots:
    """`empty_id` stands in for a text whose words are all deleted."""
    numbers = [number for number, cluster in enumerate(body) for _ in cluster.alone]
    slots = [(token, Role.EDGE, 0) for token in frame.opening]
    links: list[tuple[int, int]] = []
    position = len(frame.before)
    for cluster in body:
        for token, words in cluster.pieces:
            slots.append((token, Role.PIECE, min(cluster.alone)))
            links += [(position, word) for word in words]
            position += 1
        for word, ids in cluster.alone.items():
            slots += [*((token, Role.ALONE, word) for token in ids), (mask_id, Role.MASK, word)]
    slots += [] if empty_id is None else [(empty_id, Role.EMPTY, 0)]
    slots += [(token, Role.EDGE, len(numbers) - 1) for token in frame.closing]
    table = [
        *((token, segment, Role.FIXED, 0) for token, segment in frame.before),
        *((token, frame.segment, role, word) for token, role, word in slots),
        *((token, segment, Role.FIXED, 0) for token, segment in frame.after),
    ]
    token_ids, segments, roles, owners = np.array(table, dtype=np.int64).T
    pairs = np.array(links, dtype=np.int64).reshape(-1, 2)
    return Slots(token_ids, segments, roles, owners, np.array(numbers, dtype=np.int64), pairs)
