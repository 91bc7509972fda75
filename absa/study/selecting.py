"""The select stage: each selector's rationale for each example."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from absa.base.storage import write_record, write_records
from absa.jobs.job import Job
from absa.jobs.shards import sharded
from absa.rationales.ranked import Ranked
from absa.rationales.selector import as_given
from absa.records import KeptWords
from absa.settings.data import FITTING, TRAIN
from absa.settings.rationale import RationaleSettings, SelectorSettings
from absa.study import layout
from absa.study.fitting import CrossFitted, cross_fit
from absa.study.plan import Scores


class Selecting:
    """A selector that asks the model runs as a job. The others take no time to speak of."""

    def __init__(self, selectors: Mapping[str, SelectorSettings], rationale: RationaleSettings):
        self._settings, self._rationale = selectors, rationale
        self._examples = cache(layout.read_examples)
        self._ranked = cache(self._rank)
        self._fitted = cache(self._fit)

    def jobs(self, scores: Scores, names: Sequence[str]) -> dict[Path, list[Job]]:
        """By the file that their results go to."""
        asking = [name for name in names if self._settings[name].kind == "sufficient"]
        if not asking:
            return {}
        # Only now: it brings in torch.
        from absa.study.asking_jobs import find_sufficient

        inputs = {
            "model": layout.model_folder(scores.classifier, scores.seed),
            "scores": layout.scores_file(*scores),
            "removal": self._rationale.removal,
        }
        return {
            layout.rationales_file(scores, name): sharded(
                f"{scores.title}, {name}",
                find_sufficient,
                inputs | {"selector": as_given(self._settings[name], self._rationale)},
                self._examples(scores.examples),
                rows=5,
            )
            for name in asking
        }

    def write(self, scores: Scores, names: Sequence[str]) -> None:
        """Every selector itself, and the rationales of those that need no job."""
        for name in names:
            fitted = self._fitted(scores._replace(examples=FITTING), name)
            write_record(layout.selector_file(*scores[:3], name), fitted.whole)
            if fitted.whole.kind == "sufficient":
                continue
            rows = []
            for ranked in self._ranked(scores):
                selector = fitted.whole
                if scores.examples in (TRAIN, FITTING):
                    selector = fitted.for_training_item(ranked.example)
                rows.append(KeptWords(id=ranked.example.id, kept=selector.choose(ranked)))
            write_records(layout.rationales_file(scores, name), rows)

    def _rank(self, scores: Scores) -> list[Ranked]:
        pairs = zip(self._examples(scores.examples), layout.read_scores(*scores), strict=True)
        return [Ranked(example, record, self._rationale) for example, record in pairs]

    def _fit(self, lessons: Scores, name: str) -> CrossFitted:
        given = as_given(self._settings[name], self._rationale)
        if not self._settings[name].supervised:
            return CrossFitted(given, {})
        train = self._examples(TRAIN)
        return cross_fit(given, self._ranked(lessons), train, layout.read_function_words())
