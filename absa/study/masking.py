"""The mask-derive stage: the visible words of every example, for one retraining run."""

from functools import cached_property, lru_cache

from absa.base.storage import write_records
from absa.rationales.conditions import kept_words
from absa.rationales.selection import rank, ranking, top_words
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
        kept = kept_words(run.condition, self._examples, self._chosen(run), run.seed)
        write_records(layout.masks_file(run.classifier, run.seed, run.condition.name), kept)

    def _chosen(self, run: Retraining) -> dict[str, Indices]:
        classifier, seed, condition, _ = run
        chosen: dict[str, Indices] = {}
        if condition.method and condition.selector:
            for name in (TRAIN, TEST):
                scores = (classifier, seed, condition.method, name)
                chosen |= layout.read_words(layout.rationales_file(scores, condition.selector))
        elif condition.method and condition.thousandths is not None:
            for name, ranked in self._rankings(classifier, seed, condition.method).items():
                chosen[name] = top_words(ranked, condition.thousandths, self._settings.rounding)
        return chosen

    def _rank(self, classifier: str, seed: int, method: str) -> dict[str, Indices]:
        if method == "random":
            ties = self._settings.ties
            return {e.id: rank(random_scores(e, seed).tolist(), ties, e.id) for e in self._examples}
        return {
            record.id: ranking(record, self._settings)
            for name in (TRAIN, TEST)
            for record in layout.read_scores(classifier, seed, method, name)
        }
