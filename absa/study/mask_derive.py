"""The mask-derive stage: the visible words of every example, for one retraining run."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from absa.base.storage import read_json, write_records
from absa.rationales.conditions import kept_words
from absa.rationales.ranking import Ranked
from absa.records import Example, Indices, KeptWords, Saliency
from absa.saliency.simple import random_scores
from absa.saliency.task import SeededBy, seed_key
from absa.settings.data import TEST, TRAIN
from absa.settings.names import CONTROL
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.plan import Retraining


class Masks:
    """Works out the words that each retraining run may see."""

    def __init__(
        self,
        settings: RationaleSettings,
        seeded_by: SeededBy,
        first_seed: int,
        sets: Sequence[str] = (TRAIN, TEST),
    ) -> None:
        self._sets = sets
        self._settings, self._seeded_by, self._first_seed = settings, seeded_by, first_seed
        # A method's conditions follow each other, and share its rankings.
        self._rankings = lru_cache(maxsize=8)(self._rank)

    @cached_property
    def _examples(self) -> list[Example]:
        return [example for name in self._sets for example in layout.read_examples(name)]

    def kept(self, run: Retraining) -> list[KeptWords]:
        seen = self._seen(run.classifier)
        return kept_words(run.condition, self._examples, self._chosen(run), seen, run.seed)

    def write(self, run: Retraining) -> None:
        write_records(
            layout.masks_file(run.classifier, run.seed, run.condition.name), self.kept(run)
        )

    def _seen(self, classifier: str) -> dict[str, range]:
        """Return the words of each text that the classifier sees, which no seed changes."""
        cut = read_json(layout.cut_texts_file(layout.model_folder(classifier, self._first_seed)))
        return {e.id: range(*cut["seen"].get(e.id, [len(e.words)])) for e in self._examples}

    def _chosen(self, run: Retraining) -> dict[str, Indices]:
        classifier, seed, condition = run.classifier, run.explained_seed, run.condition
        chosen: dict[str, Indices] = {}
        if condition.method and condition.selector:
            for name in self._sets:
                scores = (classifier, seed, condition.method, name)
                chosen |= layout.read_words(layout.rationales_file(scores, condition.selector))
        elif condition.method and condition.thousandths is not None:
            for ranked in self._rankings(classifier, seed, condition.method):
                chosen[ranked.example.id] = ranked.at_length(condition.thousandths / 10)
        return chosen

    def _rank(self, classifier: str, seed: int, method: str) -> list[Ranked]:
        if method == CONTROL:
            seen = self._seen(classifier)
            records = [self._random(each, seen[each.id], seed) for each in self._examples]
        else:
            sets = (layout.read_scores(classifier, seed, method, name) for name in self._sets)
            records = [record for each in sets for record in each]
        pairs = zip(self._examples, records, strict=True)
        return [Ranked(example, record, self._settings) for example, record in pairs]

    def _random(self, example: Example, seen: range, seed: int) -> Saliency:
        """Draw random scores as the saliency stage would, even for a seed that has no model."""
        scores = random_scores(len(seen), seed, seed_key(example, self._seeded_by))
        return Saliency(
            id=example.id,
            method=CONTROL,
            label="",
            probabilities={},
            scores=tuple(scores.tolist()),
            first_seen=seen.start,
            queries=0,
        )
