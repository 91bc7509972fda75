"""The records that every layer shares. A word is named by its index in `Example.words`."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Span: TypeAlias = tuple[int, int]
Indices: TypeAlias = tuple[int, ...]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
# True keeps a word. The last axis runs over an example's words.
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class Example:
    """One opinion: a text, and what is known about its sentiment towards one aspect.

    Attributes
    ----------
    id : str
        The file's own, or the number of its row.
    text : str
        As it was written.
    words, offsets : tuple
        Its words, and the start and end of each in the text. All else counts in these words.
    aspect, label, domain : str or None
        What the opinion is about, its true label, and the kind of review.
    rationales : tuple of tuple of int
        The words that each person marked. Without any, nobody marked one. An empty one says that no
        word carries the sentiment.
    target : tuple of int
        The words that name the thing judged.
    sentence : str
        Equal for the opinions on one sentence.
    original : str or None
        For a perturbed copy, the id of the example that it was made from.
    """

    id: str
    text: str
    words: tuple[str, ...]
    offsets: tuple[Span, ...]
    aspect: str | None = None
    label: str | None = None
    rationales: tuple[Indices, ...] = ()
    target: Indices = ()
    domain: str | None = None
    sentence: str
    original: str | None = None

    @property
    def human(self) -> frozenset[int]:
        """The words in any of the human rationales."""
        return frozenset(index for rationale in self.rationales for index in rationale)

    @property
    def mention(self) -> Indices:
        """The words that spell the aspect: the target if it does, or else each place that does."""
        if self.aspect and self.target:
            start, end = self.offsets[self.target[0]][0], self.offsets[self.target[-1]][1]
            if self.aspect.casefold() in self.text[start:end].casefold():
                return self.target
        return self._aspect_in_text()

    def _aspect_in_text(self) -> Indices:
        if not self.aspect:
            return ()
        starting = {start: word for word, (start, _) in enumerate(self.offsets)}
        ending = {end: word for word, (_, end) in enumerate(self.offsets)}
        words: list[int] = []
        for match in re.finditer(re.escape(self.aspect), self.text, re.IGNORECASE):
            if match.start() in starting and match.end() in ending:
                words += range(starting[match.start()], ending[match.end()] + 1)
        return tuple(words)

    @property
    def content(self) -> str:
        """All that a model is told of it, as a key. Unlike an id, it tells examples apart."""
        told: list[object] = [self.text, self.offsets, self.aspect, self.domain]
        # A target adds something only where it picks one of the aspect's mentions.
        if self.target and self.mention != self._aspect_in_text():
            told.append(self.mention)
        return json.dumps(told)

    def first_words(self, count: int) -> Self:
        """A copy that has only the first `count` words."""
        if count >= len(self.words):
            return self
        return replace(
            self,
            text=self.text[: self.offsets[count - 1][1]],
            words=self.words[:count],
            offsets=self.offsets[:count],
            rationales=tuple(tuple(i for i in words if i < count) for words in self.rationales),
            target=tuple(i for i in self.target if i < count),
        )


@dataclass(frozen=True, kw_only=True)
class Saliency:
    """One method's scores for one example."""

    id: str
    method: str
    # The prediction, and the label that the scores are for.
    label: str
    for_label: str = ""
    probabilities: Mapping[str, float]
    # Of the words that the classifier saw, the first of which is `first_seen`.
    scores: tuple[float, ...]
    first_seen: int = 0
    # Those words, best first, if the method orders them by more than their scores.
    ranking: Indices = ()
    # False if a score says how much a word matters, and not which way.
    signed: bool = True
    # The words whose effect is negligible, or within its own error.
    unclear: Indices = ()
    mostly_noise: bool = False
    # Rows put through the model, the unmasked one included.
    queries: int
    # What the method knows about its own error.
    diagnostics: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "for_label", self.for_label or self.label)

    @property
    def seen(self) -> range:
        return range(self.first_seen, self.first_seen + len(self.scores))

    def scores_by_rank(self) -> Floats:
        """Return scores that fall along the ranking, for rules that look at how steeply they do.

        They are not the words' own, and so must never be shown.
        """
        scores = np.array(self.scores)
        if self.ranking:
            scores[np.array(self.ranking) - self.first_seen] = np.sort(scores)[::-1]
        return scores


@dataclass(frozen=True)
class Group:
    """Aspect words and the opinion words about them. An implicit aspect has none."""

    aspect: Indices
    opinion: Indices
    # Only from extractors that predict one.
    polarity: str | None = None


@dataclass(frozen=True, kw_only=True)
class Extraction:
    """The groups that an extractor found in one example."""

    id: str
    groups: tuple[Group, ...]


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """A classifier's answer for one example."""

    id: str
    label: str
    probabilities: Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class KeptWords:
    """The words of one example that a selector chooses, or a condition leaves visible."""

    id: str
    kept: Indices


@dataclass(frozen=True)
class Probe:
    """What the explained label loses with each of some rationales alone, and without it."""

    id: str
    rationales: tuple[Indices, ...]
    sufficiency: tuple[float, ...]
    comprehensiveness: tuple[float, ...]
    # Every label's probability with the first rationale alone, and without it.
    alone: Mapping[str, float] | None = None
    without: Mapping[str, float] | None = None

    def lost(self, rationale: Indices) -> tuple[float, float]:
        place = self.rationales.index(rationale)
        return self.sufficiency[place], self.comprehensiveness[place]


@dataclass(frozen=True)
class Failure:
    """An example on which the model failed. `position` counts from 0 in the examples read."""

    position: int
    id: str
    reason: str
