"""From an example's words to its table of tokens, with the model's own tokenizer."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from tokenizers import Tokenizer

from absa.base.errors import AbsaError
from absa.data.words import join_words
from absa.models.accelerator import NETWORK_LOCK
from absa.models.classifier import ModelError
from absa.models.tokens.question import ask
from absa.models.tokens.table import (
    ASPECT_SEGMENT,
    Cluster,
    Frame,
    Token,
    TokenTable,
    clusters,
    lay_out,
)
from absa.records import Example, Span
from absa.settings.models import InputSettings

_CACHED = 16384


class ExampleTokenizer:
    """Tokenises examples for a model that is trained here, each of them only once.

    Text that looks like a special token stays text, and a long text keeps its first whole words.
    With `marks_aspect`, the question and the aspect's mention in the text share a segment id.
    """

    def __init__(
        self, tokenizer: Any, settings: InputSettings, limit: int, *, marks_aspect: bool = False
    ) -> None:
        if settings.max_tokens is not None and settings.max_tokens > limit:
            raise AbsaError(f"max_tokens is {settings.max_tokens}, but the encoder takes {limit}.")
        self.settings = settings
        self.limit = settings.max_tokens or limit
        self._marks_aspect = marks_aspect
        self._source = tokenizer
        self._copy_tokenizer()
        self.tokenize = lru_cache(maxsize=_CACHED)(self._tokenize)

    def __getstate__(self) -> dict[str, Any]:
        # Neither a cache nor this switch of a tokenizer survives pickling.
        return vars(self) | {"tokenize": None, "special": self._tokenizer.encode_special_tokens}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state["_tokenizer"].encode_special_tokens = state.pop("special")
        vars(self).update(state)
        self.tokenize = lru_cache(maxsize=_CACHED)(self._tokenize)

    def follow_tokenizer(self) -> None:
        """Copy the tokenizer again if its owner has changed it, such as by adding tokens."""
        with NETWORK_LOCK:
            if self._copied != _mutable_state(self._source):
                self._copy_tokenizer()
                self.tokenize.cache_clear()

    def _copy_tokenizer(self) -> None:
        tokenizer = self._source
        stand_ins = (tokenizer.unk_token_id, tokenizer.mask_token_id, tokenizer.eos_token_id, 0)
        self._unknown_id = next(token for token in stand_ins if token is not None)
        # Without a mask token, words can only be deleted.
        self.can_mask = tokenizer.mask_token_id is not None
        self._mask_id = tokenizer.mask_token_id if self.can_mask else self._unknown_id
        self._control_ids = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        # A copy, because some tokenizers are published with padding and truncation on.
        try:
            self._tokenizer = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        except Exception as error:
            raise AbsaError(
                "the tokenizer has steps written in Python, and can't be copied. "
                "Give absa.load a function from texts to probabilities."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self._copied = _mutable_state(tokenizer)

    def fingerprint_parts(self) -> list[object]:
        """Return all that the tokens depend on, as JSON values."""
        ids = [self._unknown_id, self._mask_id, *sorted(self._control_ids)]
        return [self._tokenizer.to_str(), self.settings.model_dump(), self.limit, ids]

    def _tokenize(self, example: Example) -> TokenTable:
        text, offsets = self._text(example)
        question = ask(self.settings.question, example)
        frame = self._frame(question)
        room = self.limit - len(frame.before) - len(frame.after)
        body: list[Cluster] = []
        for cluster in clusters(self._tokens(text), offsets, partial(self._alone, text)):
            room -= cluster.most_tokens
            if room < 0:
                self._allow_cut(example, min(cluster.alone))
                break
            body.append(cluster)
        table = lay_out(frame, body, self._mask_id, self._unknown_id)
        return table.marking(example.mention) if self._marks_aspect and question else table

    def _text(self, example: Example) -> tuple[str, Sequence[Span]]:
        return (
            join_words(example.words)
            if self.settings.pre_split
            else (example.text, example.offsets)
        )

    def _allow_cut(self, example: Example, fitting: int) -> None:
        if not fitting:
            raise ModelError(f"{example.id}: not even its first word fits in {self.limit} tokens.")
        if self.settings.overlong == "refuse":
            raise ModelError(
                f"{example.id}: only {fitting} of its {len(example.words)} words fit in "
                f"{self.limit} tokens. Shorten it, or set `overlong: cut` to use the first ones."
            )

    def _frame(self, question: str | None) -> Frame:
        return self._encoded("a", question)[0]

    def _encoded(self, text: str, question: str | None) -> tuple[Frame, list[Token]]:
        """Encode a text with its question, and return the tokens around the text and its own."""
        parts = [text] if question is None else [text, question]
        if self.settings.question_first:
            parts.reverse()
        own = len(parts) - 1 if self.settings.question_first else 0
        encoded = self._tokenizer.encode(parts[0], parts[1] if len(parts) > 1 else None)
        ids, owners, spans = encoded.ids, encoded.sequence_ids, encoded.offsets
        inside = [at for at, part in enumerate(owners) if part == own]
        segments = encoded.type_ids
        if self._marks_aspect:
            segments = [0 if part in (own, None) else ASPECT_SEGMENT for part in owners]
        pairs = [
            (
                self._unknown_id if part is not None and token in self._control_ids else token,
                segment if self.settings.segment_ids else 0,
            )
            for token, segment, part in zip(ids, segments, owners, strict=True)
        ]
        if not inside:
            return Frame(pairs, ()), []
        frame = Frame(pairs[: inside[0]], pairs[inside[-1] + 1 :], pairs[inside[0]][1])
        return frame, [Token(ids[at], spans[at]) for at in inside]

    def _tokens(self, text: str) -> list[Token]:
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        tokens = []
        for token, (start, end) in zip(encoded.ids, encoded.offsets, strict=True):
            if token in self._control_ids and end - start > 1:
                # SentencePiece vocabularies hold `</s>` as an ordinary piece. Spell it out.
                for at in range(start, end):
                    tokens += [Token(letter, (at, at + 1)) for letter, _ in self._tokens(text[at])]
            else:
                tokens.append(Token(token, (start, end)))
        return tokens

    def _alone(self, text: str, word: Span) -> list[int]:
        start, end = word
        space = " " if text[start - 1 : start].isspace() else ""
        return [token for token, _ in self._tokens(space + text[start:end])]


def _mutable_state(tokenizer: Any) -> list[object]:
    added = len(tokenizer.backend_tokenizer.get_added_tokens_decoder())
    return [added, tokenizer.mask_token, tokenizer.truncation_side, tokenizer.split_special_tokens]
