"""Token ids for any mask, by array operations on an example that was tokenised once.

An example is laid out as a table of every token that some mask could need, in order. A mask only
decides which of them show. A cluster is a word, or adjacent words that share a token.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from absa.records import Floats, Ints, Mask, Span
from absa.settings.models import Removal

# Where the aspect is marked, its tokens have this segment id, and all others have 0.
ASPECT_SEGMENT = 1


class Role(IntEnum):
    """Says under which masks a token shows."""

    FIXED = 0  # always: the question and the special tokens
    PIECE = 1  # when all of its cluster is kept
    ALONE = 2  # when its word is kept and the rest of the cluster is not
    MASK = 3  # when its word is masked
    EMPTY = 4  # when deleting leaves no word, or no token
    EDGE = 5  # a prompt's part of a token that it shares with a cluster, when that is not whole


@dataclass(frozen=True)
class Rows:
    """Holds token sequences, padded with zeros on the right."""

    ids: Ints
    segments: Ints
    lengths: Ints


@dataclass(frozen=True)
class TokenTable:
    ids: Ints
    segments: Ints
    roles: Ints
    words: Ints
    # The cluster of each word that the model sees.
    clusters: Ints
    # (position in the unmasked input, word) for each token and each word that it spells.
    links: Ints
    # `words` and `links` count from this word, which is not 0 if the text was cut on the left.
    first_word: int = 0
    # Spelling a word alone may take more tokens. A row is then cut to `limit`, on that `side`.
    limit: int | None = None
    side: str = "right"

    @property
    def words_seen(self) -> int:
        return len(self.clusters)

    @property
    def seen(self) -> range:
        return range(self.first_word, self.first_word + self.words_seen)

    def rows(self, masks: Mask, removal: Removal) -> Rows:
        """Return the tokens that show under each mask. A mask runs over all the words."""
        kept = masks[:, self.seen.start : self.seen.stop]
        starts = np.flatnonzero(np.diff(self.clusters, prepend=-1))
        whole = np.logical_and.reduceat(kept, starts, axis=1)[:, self.clusters[self.words]]
        own = kept[:, self.words]
        shown = (self.roles == Role.FIXED) | ((self.roles == Role.PIECE) & whole)
        shown |= (self.roles == Role.ALONE) & own & ~whole
        shown |= (self.roles == Role.EDGE) & ~whole
        if removal == "mask":
            shown |= (self.roles == Role.MASK) & ~own
        else:
            # Blank words have no token, and an LSTM has no special ones to fall back on.
            shown[:, self.roles == Role.EMPTY] = ~(kept.any(axis=1) & shown.any(axis=1))[:, None]
        if self.limit is not None and (excess := shown.sum(axis=1) - self.limit).max(initial=0) > 0:
            text = shown & ~np.isin(self.roles, (Role.FIXED, Role.EDGE))
            step = 1 if self.side == "left" else -1
            shown &= ~text | (text[:, ::step].cumsum(axis=1)[:, ::step] > excess[:, None])
        lengths = shown.sum(axis=1)
        filled = np.arange(lengths.max(initial=0)) < lengths[:, None]
        ids, segments = np.zeros((2, *filled.shape), dtype=np.int64)
        columns = np.nonzero(shown)[1]
        ids[filled], segments[filled] = self.ids[columns], self.segments[columns]
        return Rows(ids, segments, lengths)

    def words_shown(self, mask: Mask, removal: Removal) -> Ints:
        """Return the word at each position of a mask's row, and -1 outside the text."""
        words = np.where(self.roles == Role.FIXED, -1, self.words + self.first_word)
        row: Ints = replace(self, ids=words).rows(mask[None], removal).ids[0]
        return row

    def marking(self, words: Sequence[int]) -> Self:
        """Return a table in which these words are marked, however they are spelt or masked."""
        own = np.isin(self.roles, (Role.PIECE, Role.ALONE, Role.MASK)) & np.isin(self.words, words)
        return replace(self, segments=np.where(own, ASPECT_SEGMENT, self.segments))

    def marking_none(self) -> Self:
        """Return a table in which the question is still marked, and no word of the text is."""
        return replace(self, segments=np.where(self.roles == Role.FIXED, self.segments, 0))

    def unmasked(self) -> Rows:
        return self.rows(np.ones((1, self.seen.stop), dtype=bool), "delete")

    def word_scores(self, token_scores: Floats, pooling: str) -> Floats:
        """Pool a score for each position of the unmasked input. A word with no token scores 0."""
        positions, words = self.links.T
        if pooling == "sum":
            shares = token_scores[positions] / np.bincount(positions)[positions]
            return np.bincount(words, shares, minlength=self.words_seen).astype(np.float64)
        scores = np.full(self.words_seen, -np.inf)
        np.maximum.at(scores, words, token_scores[positions])
        return np.where(np.isneginf(scores), 0.0, scores)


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
    """Holds the tokens around the text, which are never hidden."""

    # (id, segment) pairs.
    before: Sequence[tuple[int, int]]
    after: Sequence[tuple[int, int]]
    # The text's own.
    segment: int = 0
    # Spellings of a prompt's characters that share a token with the first or the last word.
    opening: Sequence[int] = ()
    closing: Sequence[int] = ()


def words_of(token: Token, offsets: Sequence[Span]) -> range:
    """Return the words that a token spells. White space alone goes with the next word."""
    start, end = token.span
    first = min(bisect_right(offsets, start, key=lambda span: span[1]), len(offsets) - 1)
    return range(first, max(bisect_left(offsets, end, key=lambda span: span[0]), first + 1))


def clusters(
    tokens: Sequence[Token], offsets: Sequence[Span], spell: Callable[[Span], list[int]]
) -> Iterator[Cluster]:
    """Yield the runs of words that tokens tie together, as `don` does in do n't."""
    pieces = [(token.id, words_of(token, offsets)) for token in tokens]
    tied = {word for _, words in pieces for word in words[1:]}
    starts = [word for word in range(len(offsets)) if word not in tied]
    grouped: list[list[tuple[int, range]]] = [[] for _ in starts]
    for piece in pieces:
        grouped[bisect_right(starts, piece[1][0]) - 1].append(piece)
    for start, end, own in zip(starts, [*starts[1:], len(offsets)], grouped, strict=True):
        several = end - start > 1
        yield Cluster(own, {w: spell(offsets[w]) if several else [] for w in range(start, end)})


def lay_out(
    frame: Frame, body: Sequence[Cluster], mask_id: int, empty_id: int | None
) -> TokenTable:
    """Build an example's table. `empty_id` stands in for a text whose words are all deleted."""
    numbers = [number for number, cluster in enumerate(body) for _ in cluster.alone]
    text = [(token, Role.EDGE, 0) for token in frame.opening]
    links: list[tuple[int, int]] = []
    position = len(frame.before)
    for cluster in body:
        for token, words in cluster.pieces:
            text.append((token, Role.PIECE, min(cluster.alone)))
            links += [(position, word) for word in words]
            position += 1
        for word, ids in cluster.alone.items():
            text += [*((token, Role.ALONE, word) for token in ids), (mask_id, Role.MASK, word)]
    if empty_id is not None:
        text.append((empty_id, Role.EMPTY, 0))
    text += [(token, Role.EDGE, len(numbers) - 1) for token in frame.closing]
    entries = [
        *((token, segment, Role.FIXED, 0) for token, segment in frame.before),
        *((token, frame.segment, role, word) for token, role, word in text),
        *((token, segment, Role.FIXED, 0) for token, segment in frame.after),
    ]
    token_ids, segments, roles, owners = np.array(entries, dtype=np.int64).T
    pairs = np.array(links, dtype=np.int64).reshape(-1, 2)
    return TokenTable(token_ids, segments, roles, owners, np.array(numbers, dtype=np.int64), pairs)
