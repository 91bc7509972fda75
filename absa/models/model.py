"""What `absa.load` returns: a classifier, with all that was chosen when it was loaded."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from absa.base.errors import AbsaError
from absa.data.checks import checked_words
from absa.data.words import words_at
from absa.models.aspects import AspectUse, Categories, check_aspects, check_english
from absa.models.classifier import Classifier, ModelError, Query, predict
from absa.records import Example, Floats
from absa.settings.models import Removal

_TRIES_FOR_LABELS = 20


class SourceCheck:
    """Compares a model with its source on one text, and raises an AbsaError if they differ."""

    def __init__(self, compare: Callable[[Example], None]) -> None:
        self._compare, self._passed = compare, False

    def __call__(self, example: Example) -> None:
        if not self._passed:
            self._compare(example)
            self._passed = True


@dataclass(frozen=True, eq=False)
class Model:
    """A classifier that can be asked about a text with any of its words hidden.

    Threads can share it. It can be pickled if its source can.

    Attributes
    ----------
    name : str
        What results call it.
    labels : tuple of str
        Its labels, in the order of the columns of `probabilities`.
    removal : {"mask", "delete"}
        How a word is hidden from it, unless the caller says otherwise.
    settings : dict
        All that was chosen when it was loaded, as JSON values.
    fingerprint : str or None
        A digest of its weights, tokenizer and settings. None if they can't be seen.
    """

    name: str
    classifier: Classifier = field(repr=False)
    can_mask: bool = field(repr=False)
    removal: Removal = field(repr=False)
    aspects: AspectUse = field(default="optional", repr=False)
    chosen: Mapping[str, Any] = field(default_factory=dict, repr=False)
    digest: Callable[[], str | None] | None = field(default=None, repr=False)
    source_check: SourceCheck | None = field(default=None, repr=False)
    categories: Categories | None = field(default=None, repr=False)
    english_only: bool = field(default=False, repr=False)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.classifier.labels

    @property
    def settings(self) -> dict[str, Any]:
        named = {"name": self.name, "labels": list(self.labels), "removal": self.removal}
        return named | dict(self.chosen)

    @property
    def fingerprint(self) -> str | None:
        network = None if self.digest is None else self.digest()
        # What it is called, and where its files lie, change no answer.
        places = ("name", "source", "tokenizer")
        settings = {key: value for key, value in self.settings.items() if key not in places}
        content = json.dumps([network, settings], sort_keys=True)
        return None if network is None else hashlib.sha256(content.encode()).hexdigest()

    def with_removal(self, removal: Removal | None) -> Self:
        """Return the same model, with hidden words masked or deleted. None changes nothing."""
        if removal not in (None, "mask", "delete"):
            raise AbsaError(f"removal is 'mask' or 'delete', not {removal!r}.")
        if removal == "mask" and not self.can_mask:
            raise AbsaError(
                f"'{self.name}' has no mask token. Use the removal 'delete', "
                "or give a function's mask_token to absa.load."
            )
        return replace(self, removal=removal or self.removal)

    def check(self, examples: Sequence[Example]) -> list[str]:
        """Refuse unsuitable aspects and a model that differs from its source, and return notes."""
        notes = check_aspects(self.aspects, self.name, examples)
        if self.categories is not None:
            self.categories.check(self.name, examples)
        if self.english_only:
            notes += check_english(self.name, examples)
        if self.source_check is not None and examples:
            self.source_check(examples[0])
        return notes

    def learn_labels(self, examples: Sequence[Example]) -> None:
        """Ask a function about examples until it answers, since its answer names its labels."""
        # From all over the list, but not all of it: the function may be down.
        tried = examples[:: len(examples) // _TRIES_FOR_LABELS + 1]
        for example in tried:
            if self.labels:
                return
            try:
                predict(self.classifier, [example], removal=self.removal)
            except ModelError:
                if example is tried[-1]:
                    raise

    def probabilities(self, example: Example | str, masks: ArrayLike) -> Floats:
        """Return the probabilities of the labels, with some words hidden.

        Parameters
        ----------
        example : Example or str
            The text. An example's aspect is never hidden.
        masks : boolean array of shape (masks, words) or (words,)
            True keeps a word, and False hides it as `removal` says.

        Returns
        -------
        array of shape (masks, labels)
        """
        example = _as_example(example)
        self.check([example])
        try:
            rows = np.atleast_2d(np.asarray(masks))
        except ValueError:
            raise AbsaError(
                "the masks differ in length. Give each a value for each word."
            ) from None
        if rows.ndim != 2 or rows.shape[1] != len(example.words):
            raise AbsaError(
                f"{example.id}: masks of shape {rows.shape} do not fit its {len(example.words)} "
                f"words. Give them the shape (masks, {len(example.words)})."
            )
        if not np.isin(rows, (0, 1)).all():
            raise AbsaError("a mask holds True to keep a word and False to hide it, nothing else.")
        [answers] = self.classifier.probabilities([Query(example, rows.astype(bool))], self.removal)
        return answers


def _as_example(given: object) -> Example:
    if isinstance(given, Example):
        return given
    if not isinstance(given, str):
        raise AbsaError(f"give one text or one example, not {repr(given)[:60]}.")
    offsets = checked_words(given, "the text")
    words = words_at(given, offsets)
    return Example(id="the text", text=given, words=words, offsets=offsets, sentence=given)
