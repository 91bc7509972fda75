"""Token ids for any mask, by array operations on an example that was tokenised once.

An example is laid out as a row of slots: every token that some mask could need, in order. A
mask only decides which slots show.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from absa.records import Floats, Ints, Mask
from absa.settings.models import Removal


class Role(IntEnum):
    """When a slot shows. A cluster is a word, or adjacent words that share a token."""

    FIXED = 0  # always: the question and the special tokens
    PIECE = 1  # when all of its cluster is kept
    ALONE = 2  # when its word is kept and the rest of the cluster is not
    MASK = 3  # when its word is masked
    EMPTY = 4  # when deleting leaves no word, or no token
    EDGE = 5  # a prompt's part of a token that it shares with a cluster, when that is not whole


@dataclass(frozen=True)
class Rows:
    """Token sequences, padded with zeros on the right."""

    ids: Ints
    segments: Ints
    lengths: Ints


@dataclass(frozen=True)
class Slots:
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
        """`masks` run over all of the example's words."""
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
