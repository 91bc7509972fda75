"""A selector chooses each text's rationale. This module has every kind, with its settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from absa.base.errors import AbsaError, suggest
from absa.base.storage import read_record
from absa.models.classifier import Query, predicted
from absa.models.model import Model
from absa.rationales.ranking import Ranked
from absa.rationales.spans import as_mask
from absa.rationales.word_model import WordModel, best_size
from absa.records import Indices
from absa.settings.rationale import Ranking
from absa.settings.section import Section


class LengthRule(NamedTuple):
    """A rule is a kind of selector. It finds each text's number of words."""

    # It gets the model only if it `asks_model`.
    sizes: Callable[[Sequence[Ranked], "Selector", Model | None], list[int]]
    # The default of its `value`, and the most that it can be. None if it takes none.
    values: tuple[float, float] | None = None
    # What `tune` picks from.
    candidates: Sequence[float] = ()
    # If not, the words without a clear effect are then left out.
    keeps_count: bool = False
    asks_model: bool = False
    learns: bool = False


def _threshold(texts: Sequence[Ranked], selector: "Selector", model: Model | None) -> list[int]:
    """Count the words that score at least a share of the highest."""
    return [int((each.shares >= selector.value * each.shares.max()).sum()) for each in texts]


def _elbow(texts: Sequence[Ranked], selector: "Selector", model: Model | None) -> list[int]:
    """Count the words before the point of the sorted scores that is furthest below their chord."""
    sizes = []
    for ranked in texts:
        falling = ranked.shares[list(ranked.order)].clip(min=0)
        chord = np.linspace(falling[0], falling[-1], len(ranked))
        sizes.append(int((chord - falling).argmax()))
    return sizes


def _sufficient(texts: Sequence[Ranked], selector: "Selector", model: Model | None) -> list[int]:
    """Find the shortest top that alone keeps the prediction, and a share of its probability.

    Sizes are tried in turn: more words can lose a prediction that fewer kept.
    """
    assert model is not None
    sizes = [len(ranked) if ranked.supporting else 0 for ranked in texts]
    for size in count(1):
        waiting = {index: ranked for index, ranked in enumerate(texts) if size < sizes[index]}
        if not waiting:
            break
        queries = []
        for ranked in waiting.values():
            mask = as_mask(ranked.example, ranked.top(size, selector.span_cost))
            queries.append(Query(ranked.example, mask[None]))
        answers = model.classifier.probabilities(queries, model.removal)
        for index, [row] in zip(waiting, answers, strict=True):
            whole = texts[index].saliency
            label = model.labels.index(whole.for_label)
            stays = whole.for_label != whole.label or predicted(model.classifier, row) == label
            if stays and row[label] >= selector.value * whole.probabilities[whole.for_label]:
                sizes[index] = size
    return sizes


def _fixed(texts: Sequence[Ranked], selector: "Selector", model: Model | None) -> list[int]:
    return [ranked.size(selector.value) for ranked in texts]


def _fitted(texts: Sequence[Ranked], selector: "Selector", model: Model | None) -> list[int]:
    assert selector.word_model is not None
    return [best_size(selector.word_model.chances(ranked), selector.value) for ranked in texts]


SELECTORS = {
    "threshold": LengthRule(
        _threshold, values=(0.5, 1), candidates=[step / 20 for step in range(1, 21)]
    ),
    "elbow": LengthRule(_elbow),
    # The model has checked these words together, whatever each does alone.
    "sufficient": LengthRule(_sufficient, values=(0.9, 1), keeps_count=True, asks_model=True),
    "fixed": LengthRule(
        _fixed,
        values=(25.0, 100),
        candidates=[float(percent) for percent in range(1, 101)],
        keeps_count=True,
    ),
    "fitted": LengthRule(_fitted, learns=True),
}


def _known(kind: str) -> str:
    if kind not in SELECTORS:
        raise ValueError(f"unknown selector '{kind}'. {suggest(kind, SELECTORS)}")
    return kind


SelectorKind = Annotated[str, AfterValidator(_known)]


@dataclass(frozen=True, kw_only=True)
class Selector:
    """A selector chooses rationales without seeing human ones. It can be stored and reused."""

    kind: SelectorKind
    # A percentage for fixed, a share for threshold and sufficient, the cut for fitted.
    value: float
    span_cost: float
    ranking: Ranking
    word_model: WordModel | None = None

    @property
    def rule(self) -> LengthRule:
        return SELECTORS[self.kind]

    def choose(self, texts: Sequence[Ranked], model: Model | None = None) -> list[Indices]:
        sizes = self.rule.sizes(texts, self, model)
        return [self._words(*pair) for pair in zip(texts, sizes, strict=True)]

    def _words(self, ranked: Ranked, size: int) -> Indices:
        top = ranked.top(min(size, len(ranked)), self.span_cost)
        if self.rule.keeps_count:
            return top
        clear = tuple(word for word in top if word in ranked.supporting)
        if clear:
            return clear
        supporting = [word for word in ranked.order if word in ranked.supporting]
        return tuple(supporting[:1])


class SelectorSettings(Section):
    kind: SelectorKind
    value: Annotated[float, Field(ge=0)] | None = None
    # Take the value that agrees best with the training set's rationales.
    tune: bool = False
    # What each unbroken run of words costs, as a share of the text's highest score.
    span_cost: Annotated[float, Field(ge=0)] = 0.0

    @property
    def supervised(self) -> bool:
        return self.tune or SELECTORS[self.kind].learns

    def selector(self, ranking: Ranking) -> Selector:
        """Return the selector as it is before any fitting or tuning."""
        default, _ = SELECTORS[self.kind].values or (0.0, 0.0)
        value = default if self.value is None else self.value
        return Selector(kind=self.kind, value=value, span_cost=self.span_cost, ranking=ranking)

    @model_validator(mode="after")
    def _value_fits_the_kind(self) -> Self:
        rule = SELECTORS[self.kind]
        if self.tune and (not rule.candidates or self.value is not None):
            kinds = " and ".join(kind for kind, each in SELECTORS.items() if each.candidates)
            raise ValueError(f"tune is for the kinds {kinds}, in place of a value")
        if self.value is not None and rule.values is None:
            raise ValueError(f"the kind {self.kind} takes no value")
        if self.value is not None and rule.values and self.value > rule.values[1]:
            raise ValueError(f"the value of {self.kind} is at most {rule.values[1]}")
        return self


def read_selector(path: Path) -> Selector:
    try:
        selector = read_record(path, Selector)
    except OSError as error:
        raise AbsaError(f"{path} cannot be read: {error.strerror}.") from error
    if selector.rule.learns and selector.word_model is None:
        raise AbsaError(
            f"{path} is a fitted selector with no model. Restore it with `dvc checkout`."
        )
    return selector
