"""A user's function from texts to probabilities, behind the Classifier protocol."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import regex

from absa.base.errors import AbsaError
from absa.models.classifier import Query
from absa.records import Example, Floats, Mask
from absa.settings.models import Removal

_TEXTS_A_CALL = 256
_CHINESE = regex.compile(r"\p{Han}")
_SPACE = regex.compile(r"\s")


def masked_text(example: Example, keep: Mask, mask_token: str | None) -> str:
    """The text as written, less its hidden words. Closing a gap never joins two words into one."""
    text, offsets = example.text, example.offsets
    shown = np.flatnonzero(keep).tolist() if mask_token is None else list(range(len(keep)))
    if not shown:
        return ""
    parts = [text[: offsets[0][0]]]
    for before, word in zip([None, *shown], shown, strict=False):
        written = text[slice(*offsets[word])] if keep[word] else mask_token or ""
        if before is not None:
            gap = text[offsets[before][1] : offsets[word][0]]
            untouched = word == before + 1 and keep[before] and keep[word]
            if not untouched:
                # Chinese is written without spaces, so none is put in.
                ends = parts[-1][-1] + written[0]
                gap = "" if _CHINESE.search(ends) and not _SPACE.search(gap) else " "
            parts.append(gap)
        parts.append(written)
    return "".join(parts) + text[offsets[-1][1] :]


class FunctionClassifier:
    """Without given labels, the function's first answer settles how many there are."""

    def __init__(
        self, function: Callable[..., Any], labels: Sequence[str], mask_token: str | None
    ) -> None:
        self.labels = tuple(labels)
        self._function, self._mask_token = function, mask_token
        try:
            self.takes_aspects = "aspects" in inspect.signature(function).parameters
        except ValueError:
            # Some compiled functions do not describe their parameters.
            self.takes_aspects = False

    def words_seen(self, example: Example) -> range:
        return range(len(example.words))

    def probabilities(self, queries: Sequence[Query], removal: Removal) -> list[Floats]:
        token = self._mask_token if removal == "mask" else None
        rows: Iterator[tuple[str, str | None]] = (
            (masked_text(example, mask, token), example.aspect)
            for example, masks in queries
            for mask in masks
        )
        answers = []
        while part := list(islice(rows, _TEXTS_A_CALL)):
            texts, aspects = map(list, zip(*part, strict=True))
            given = self._function(texts, **({"aspects": aspects} if self.takes_aspects else {}))
            answers.append(self._checked(given, len(part)))
        sizes = np.cumsum([len(query.masks) for query in queries])
        return np.split(np.concatenate(answers), sizes)[:-1] if answers else []

    def _checked(self, given: Any, count: int) -> Floats:
        wanted = "the function must return a row of probabilities a text, with one for each label"
        try:
            rows = np.array(given.tolist() if hasattr(given, "tolist") else given, dtype=float)
        except (TypeError, ValueError) as error:
            raise AbsaError(f"{wanted}, not {repr(given)[:60]}.") from error
        if not self.labels and rows.ndim == 2:
            self.labels = tuple(f"LABEL_{index}" for index in range(max(rows.shape[1], 2)))
        shape = (count, len(self.labels) or 2)
        if rows.shape != shape:
            raise AbsaError(f"{wanted}: here of shape {shape}, not {rows.shape}.")
        # The slack is for probabilities that were rounded, or computed in half precision.
        valid = (
            (rows >= 0).all(axis=1) & (rows <= 1).all(axis=1) & (abs(rows.sum(axis=1) - 1) < 0.02)
        )
        if not valid.all():
            raise AbsaError(
                f"{wanted}. {rows[~valid][0].tolist()} does not lie between 0 and 1 and sum to 1. "
                "If these are logits, take their softmax."
            )
        return rows
