"""The mask-derive stage: the visible words of every example, for one retraining run."""

from collections.abc import Sequence
from functools import lru_cache

from absa.rationales.conditions import kept_words
from absa.rationales.selection import rank, ranking
from absa.records import Example, Indices, KeptWords
from absa.saliency.random import random_scores
from absa.settings.data import TEST, TRAIN
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.plan import Retraining


class Masks:
    def __init__(self, examples: Sequence[Example], settings: RationaleSettings) -> None:
        self._settings = settings
        self._examples = examples
        # A method's conditions follow each other, and share its rankings.
        self._rankings = lru_cache(maxsize=8)(self._rank)

    def of(self, run: Retraining) -> list[KeptWords]:
        method = run.condition.method
        rankings = self._rankings(run.classifier, run.seed, method) if method else {}
        return kept_words(run.condition, self._examples, rankings, self._settings.rounding)

    def _rank(self, classifier: str, seed: int, method: str) -> dict[str, Indices]:
        if method == "random":
            ties = self._settings.ties
            return {e.id: rank(random_scores(e, seed).tolist(), ties, e.id) for e in self._examples}
        return {
            record.id: ranking(record, self._settings)
            for name in (TRAIN, TEST)
            for record in layout.read_scores(classifier, seed, method, name)
        }
