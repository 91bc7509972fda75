"""From an example's words to slots, with the model's own tokenizer."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from absa.base.errors import AbsaError
from absa.data.words import spaced
from absa.models.tokens.question import ask
from absa.models.tokens.slots import Role, Slots
from absa.records import Example, Span
from absa.settings.models import InputSettings


class _Piece(NamedTuple):
    id: int
    # The words that it spells, from first to last.
    words: range


class _Slot(NamedTuple):
    id: int
    role: Role
    word: int


class Encoder:
    """Tokenises each example once. Text that looks like a special token stays text."""

    def __init__(self, tokenizer: Any, settings: InputSettings, limit: int) -> None:
        if settings.max_tokens is not None and settings.max_tokens > limit:
            raise AbsaError(f"max_tokens is {settings.max_tokens}, but the encoder takes {limit}.")
        self.settings = settings
        self.limit = settings.max_tokens or limit
        stand_ins = (tokenizer.unk_token_id, tokenizer.mask_token_id, tokenizer.eos_token_id, 0)
        self._unknown_id = next(token for token in stand_ins if token is not None)
        # Without a mask token, words can only be deleted.
        self.can_mask = tokenizer.mask_token_id is not None
        self._mask_id = tokenizer.mask_token_id if self.can_mask else self._unknown_id
        self._control_ids = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        # A copy, because some tokenizers are published with padding and truncation on.
        self._tokenizer = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self.slots = lru_cache(maxsize=16384)(self._slots)

    def _slots(self, example: Example) -> Slots:
        text, offsets = spaced(example.words) if self.settings.pre_split else _as_written(example)
        before, after, segment = self._frame(ask(self.settings.question, example))
        room = self.limit - len(before) - len(after)
        body: list[_Slot] = []
        clusters: list[int] = []
        links: list[tuple[int, int]] = []
        position = len(before)
        for words, pieces in _clusters(self._pieces(text, offsets), len(offsets)):
            alone = {w: self._alone(text, offsets[w]) if len(words) > 1 else [] for w in words}
            room -= max(len(pieces), sum(max(len(ids), 1) for ids in alone.values()))
            if room < 0:
                self._allow_cut(example, len(clusters))
                break
            for piece in pieces:
                body.append(_Slot(piece.id, Role.PIECE, words[0]))
                links += [(position, word) for word in piece.words]
                position += 1
            for word, ids in alone.items():
                body += [_Slot(each, Role.ALONE, word) for each in ids]
                body.append(_Slot(self._mask_id, Role.MASK, word))
            clusters += [clusters[-1] + 1 if clusters else 0] * len(words)
        body.append(_Slot(self._unknown_id, Role.EMPTY, 0))
        table = [
            *((token, part, Role.FIXED, 0) for token, part in before),
            *((slot.id, segment, slot.role, slot.word) for slot in body),
            *((token, part, Role.FIXED, 0) for token, part in after),
        ]
        token_ids, segments, roles, owners = np.array(table, dtype=np.int64).T
        return Slots(
            token_ids,
            segments * self.settings.segment_ids,
            roles,
            owners,
            np.array(clusters, dtype=np.int64),
            np.array(links, dtype=np.int64).reshape(-1, 2),
        )

    def _allow_cut(self, example: Example, fitting: int) -> None:
        if not fitting:
            raise AbsaError(f"{example.id}: not even its first word fits in {self.limit} tokens.")
        if self.settings.overlong == "refuse":
            raise AbsaError(
                f"{example.id}: only {fitting} of its {len(example.words)} words fit in "
                f"{self.limit} tokens. Shorten it, or set `overlong: cut` to use the first ones."
            )

    def _frame(self, question: str | None) -> tuple[list[Span], list[Span], int]:
        """The (id, segment) pairs before and after the text, and the text's own segment."""
        parts = ["a"] if question is None else ["a", question]
        if self.settings.question_first:
            parts.reverse()
        text_part = len(parts) - 1 if self.settings.question_first else 0
        encoded = self._tokenizer.encode(parts[0], parts[1] if len(parts) > 1 else None)
        inside = [i for i, part in enumerate(encoded.sequence_ids) if part == text_part]
        tokens = [
            (
                self._unknown_id if part is not None and token in self._control_ids else token,
                segment,
            )
            for token, segment, part in zip(
                encoded.ids, encoded.type_ids, encoded.sequence_ids, strict=True
            )
        ]
        return tokens[: inside[0]], tokens[inside[-1] + 1 :], tokens[inside[0]][1]

    def _tokens(self, text: str) -> list[tuple[int, Span]]:
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        tokens = []
        for token, (start, end) in zip(encoded.ids, encoded.offsets, strict=True):
            if token in self._control_ids and end - start > 1:
                # SentencePiece vocabularies hold `</s>` as an ordinary piece. Spell it out.
                for at in range(start, end):
                    tokens += [(letter, (at, at + 1)) for letter, _ in self._tokens(text[at])]
            else:
                tokens.append((token, (start, end)))
        return tokens

    def _pieces(self, text: str, offsets: Sequence[Span]) -> list[_Piece]:
        starts, ends = zip(*offsets, strict=True)
        pieces = []
        for token, (start, end) in self._tokens(text):
            # A token of white space alone goes with the next word.
            first = min(bisect_right(ends, start), len(offsets) - 1)
            pieces.append(_Piece(token, range(first, max(bisect_left(starts, end), first + 1))))
        return pieces

    def _alone(self, text: str, word: Span) -> list[int]:
        start, end = word
        space = " " if text[start - 1 : start].isspace() else ""
        return [token for token, _ in self._tokens(space + text[start:end])]


def _as_written(example: Example) -> tuple[str, tuple[Span, ...]]:
    return example.text, example.offsets


def _clusters(pieces: Sequence[_Piece], word_count: int) -> list[tuple[range, list[_Piece]]]:
    """Runs of words that tokens tie together, such as `don` in do n't, each with its tokens."""
    tied = {word for piece in pieces for word in piece.words[1:]}
    starts = [word for word in range(word_count) if word not in tied]
    clusters: list[tuple[range, list[_Piece]]] = [
        (range(start, end), [])
        for start, end in zip(starts, [*starts[1:], word_count], strict=True)
    ]
    for piece in pieces:
        clusters[bisect_right(starts, piece.words[0]) - 1][1].append(piece)
    return clusters
