"""The mask-derive stage: the visible words of every example, for one retraining run."""

from functools import cached_property, lru_cache

from absa.base.storage import write_records
from absa.rationales.conditions import kept_words
from absa.rationales.selection import rank, ranking
from absa.records import Example, Indices
from absa.saliency.random import random_scores
from absa.settings.data import TEST, TRAIN
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.plan import Retraining


class Masks:
    def __init__(self, settings: RationaleSettings) -> None:
        self._settings = settings
        # A method's conditions follow each other, and share its rankings.
        self._rankings = lru_cache(maxsize=8)(self._rank)

    @cached_property
    def _examples(self) -> list[Example]:
        return layout.read_examples(TRAIN) + layout.read_examples(TEST)

    def write(self, run: Retraining) -> None:
        method = run.condition.method
        rankings = self._rankings(run.classifier, run.seed, method) if method else {}
        kept = kept_words(run.condition, self._examples, rankings, self._settings.rounding)
        write_records(layout.masks_file(run.classifier, run.seed, run.condition.name), kept)

    def _rank(self, classifier: str, seed: int, method: str) -> dict[str, Indices]:
        if method == "random":
            ties = self._settings.ties
            return {e.id: rank(random_scores(e, seed).tolist(), ties, e.id) for e in self._examples}
        return {
            record.id: ranking(record, self._settings)
            for name in (TRAIN, TEST)
            for record in layout.read_scores(classifier, seed, method, name)
        }
