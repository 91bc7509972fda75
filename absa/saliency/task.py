"""These types say what a saliency method is, what it is given and what it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from absa.models.classifier import Classifier, Query, predicted
from absa.records import Example, Floats, Indices, Mask
from absa.settings.models import Removal
from absa.settings.section import Section

# How the scores of a word's subwords become the word's score.
Pooling = Literal["max", "sum"]
SeededBy = Literal["text", "id"]


def seed_key(example: Example, seeded_by: SeededBy) -> str:
    """Return the part of an example that its random draws follow from.

    Seeded by its text, an example gets the same draws wherever it stands in a file.
    """
    if seeded_by == "id":
        return example.id
    return example.content


def has_gradients(classifier: Classifier, example: Example) -> bool:
    """Tell whether the model gives gradients, by trying it on one word."""
    # Asking a function would import torch for nothing.
    if not hasattr(classifier, "network"):
        return False
    from absa.saliency.tokens import can_embed

    return can_embed(classifier, example)


@dataclass(frozen=True, kw_only=True)
class Task:
    """A task is one example to explain. A method scores only the words that the model sees."""

    classifier: Classifier
    removal: Removal
    example: Example
    seen: range
    probabilities: Floats
    # The index of the label to score for.
    label: int
    # What the method's random draws follow from.
    seed: tuple[int, str]
    # The scores that the method's `first_pass` gave with the prediction.
    first_scores: Floats

    @property
    def words(self) -> tuple[str, ...]:
        return self.example.words[self.seen.start : self.seen.stop]

    @property
    def prediction(self) -> int:
        return predicted(self.classifier, self.probabilities)

    @property
    def probability(self) -> float:
        return float(self.probabilities[self.label])

    def query(self, masks: Mask) -> Query:
        """Make a query from masks over the seen words. The other words are kept."""
        unseen = (self.seen.start, len(self.example.words) - self.seen.stop)
        return Query(self.example, np.pad(masks, ((0, 0), unseen), constant_values=True))

    def ask(self, masks: Mask) -> Floats:
        """Return the label's probability under each mask."""
        return self.classifier.probabilities([self.query(masks)], self.removal)[0][:, self.label]


@dataclass(frozen=True)
class WordScores:
    scores: Floats
    # The rows put to the model, including the unmasked one.
    queries: int
    diagnostics: Mapping[str, Any] = field(default_factory=dict)
    # The words, best first, if their order is not that of the scores.
    ranking: Indices = ()


class Pass(NamedTuple):
    """This is what one pass through the model gives for an example."""

    probabilities: Floats
    scores: Floats = np.empty(0)


# It takes a model, examples, and for each the label to score for, or None for the prediction.
FirstPass = Callable[[Classifier, Sequence[Example], Sequence[int | None]], list[Pass]]


class Method(NamedTuple):
    # Takes tasks for one model, and an instance of `options`.
    explain: Callable[[Sequence[Task], Any], list[WordScores]]
    # Gives a text's model rows, from the options and its number of words. A backward pass is one.
    cost: Callable[[Any, int], int]
    options: type[Section] = Section
    # The first two are signed changes. `size` has no sign and no unit. `unknown` is a user's own.
    scale: Literal["probability", "log-odds", "size", "unknown"] = "probability"
    hides_words: bool = False
    # False if every seed gives the same scores.
    seeded: bool = True
    # How many examples share batches.
    examples_at_once: int = 1
    # If a method's own pass gives the predictions too, it replaces the plain pass.
    first_pass: FirstPass | None = None
