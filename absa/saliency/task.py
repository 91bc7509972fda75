"""What a saliency method is given, and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from absa.records import Example, Floats


@dataclass(frozen=True)
class Task:
    """An example, cut to the words that the model sees, and the model's answer for it."""

    example: Example
    probabilities: Floats

    @property
    def label(self) -> int:
        return int(self.probabilities.argmax())


@dataclass(frozen=True)
class WordScores:
    scores: Floats
    # The unmasked row included.
    queries: int
    diagnostics: Mapping[str, Any] = field(default_factory=dict)
