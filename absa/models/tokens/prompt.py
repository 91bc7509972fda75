"""Slots for a text inside a prompt. Only the text's words are ever hidden or cut."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import permutations
from typing import Any

from absa.base.errors import AbsaError
from absa.models.classifier import ModelError
from absa.models.tokens.clusters import Frame, Token
from absa.models.tokens.published import AS_PUBLISHED, PublishedEncoder, clipped
from absa.models.tokens.question import fill
from absa.models.tokens.slots import Slots
from absa.records import Example
from absa.settings.models import QUESTION_FIELDS

# Shows where a template puts the text. It is a character for private use.
_PLACE = "\U0010fffd"


class Prompt:
    """A template with one {text}. With `chat`, it is the user's turn in the chat template."""

    def __init__(self, template: str, tokenizer: Any, *, chat: bool, continued: bool) -> None:
        self.template, self.chat = template, chat
        # Calling a tokenizer changes its truncation, and this one may be the caller's.
        self.tokenizer = deepcopy(tokenizer)
        # Whether the answer goes on from the prompt, as against being a sequence of its own.
        self._continued = continued

    def around(self, example: Example) -> tuple[str, str]:
        """What comes before the text's first word, and after its last."""
        text, start, end = example.text, example.offsets[0][0], example.offsets[-1][1]
        marked, whole = (
            self._rendered(fill(self.template, example, text=each))
            for each in (text[:start] + _PLACE + text[end:], text)
        )
        before, _, after = marked.partition(_PLACE)
        if whole != before + text[start:end] + after:
            raise ModelError(f"{example.id}: the chat template rewrites this text.")
        return before, after

    def answers(self, labels: Sequence[str]) -> list[tuple[int, ...]]:
        """The tokens of each label, as the model would write it next."""
        sample = self.template.format(**dict.fromkeys((*QUESTION_FIELDS, "text"), "a"))
        start = self._rendered(sample) if self._continued else ""
        # Chinese has no spaces, and a chat template ends where the answer begins.
        joined = self.chat or not start or start[-1].isspace() or start[-1] in "：。？"
        known = self._ids(start)
        answers = {}
        for label in labels:
            ids = self._ids(start + ("" if joined else " ") + label)
            answers[label] = ids[len(known) :]
            if ids[: len(known)] != known:
                raise AbsaError(
                    f"the answer '{label}' shares a token with the end of the prompt. "
                    "End the prompt in another way, such as with a colon."
                )
            if not answers[label] or self.tokenizer.unk_token_id in answers[label]:
                raise AbsaError(f"the model has no tokens for '{label}'. Choose another label.")
        for (short, own), (long, other) in permutations(answers.items(), 2):
            if other[: len(own)] == own:
                raise AbsaError(
                    f"the answer '{long}' starts with the answer '{short}', so it would count for "
                    "both. Choose labels that start differently."
                )
        return list(answers.values())

    def _ids(self, text: str) -> tuple[int, ...]:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _rendered(self, content: str) -> str:
        if not self.chat:
            # A space belongs to the word after it, which is the answer.
            return content.rstrip(" ") if self._continued else content
        turn = [{"role": "user", "content": content}]
        try:
            rendered: str = self.tokenizer.apply_chat_template(
                turn, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        except Exception as error:
            raise ModelError.from_cause("the chat template", error) from error
        return rendered


class PromptEncoder(PublishedEncoder):
    def __init__(self, prompt: Prompt, limit: int) -> None:
        super().__init__(
            prompt.tokenizer, AS_PUBLISHED.model_copy(update={"question": None}), limit
        )
        self._prompt = prompt

    def described(self) -> list[object]:
        words = self._prompt.tokenizer
        return [*super().described(), words.chat_template, words.special_tokens_map]

    def _slots(self, example: Example) -> Slots:
        before, after = self._prompt.around(example)
        # The characters of the text that fit.
        low, high = example.offsets[0][0], example.offsets[-1][1]
        while True:
            whole = before + example.text[low:high] + after
            start, end, shift = len(before), len(whole) - len(after), len(before) - low
            # A chat template writes the special tokens itself.
            encoded = self._tokenizer.encode(whole, add_special_tokens=not self._prompt.chat)
            tokens = list(map(Token, encoded.ids, encoded.offsets))
            inside = [i for i, (_, (a, b)) in enumerate(tokens) if max(a, start) < min(b, end)]
            excess = len(tokens) - self.limit
            if not inside:
                raise ModelError(f"{example.id}: the model has no token for any of this text.")
            if len(inside) <= excess:
                raise ModelError(
                    f"{example.id}: no token of it fits beside the prompt in {self.limit} tokens."
                )
            if excess <= 0:
                break
            if self._side == "left":
                low = tokens[inside[excess - 1]].span[1] - shift
                low = high - len(example.text[low:high].lstrip())
            else:
                high = tokens[inside[-excess]].span[0] - shift
                high = low + len(example.text[low:high].rstrip())
        own = tokens[inside[0] : inside[-1] + 1]
        frame = Frame(
            [(token.id, 0) for token in tokens[: inside[0]]],
            [(token.id, 0) for token in tokens[inside[-1] + 1 :]],
            opening=self._spelt(whole[own[0].span[0] : start]),
            closing=self._spelt(whole[end : own[-1].span[1]]),
        )
        offsets = [(a + shift, b + shift) for a, b in clipped(example.offsets, low, high)]
        words = [word for word, (a, b) in enumerate(offsets) if a < b]
        empty = None if frame.before or frame.after else self._unknown_id
        return self._laid_out(frame, own, whole, offsets, range(words[0], words[-1] + 1), empty)

    def _spelt(self, characters: str) -> list[int]:
        return [token.id for token in self._tokens(characters)] if characters.strip(" ") else []
