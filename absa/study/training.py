"""The finetune and roar-train stages: a training job for each model, and its result in place."""

import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.models.loading.pretrained import Pretrained, resolve
from absa.models.training.finetuning import untrained
from absa.rationales.conditions import blanked
from absa.settings.data import TEST, TRAIN, DataSettings
from absa.settings.models import ClassifierSettings, Removal
from absa.study import layout
from absa.study.plan import Retraining
from absa.study.trained import history_file, predictions_file
from absa.study.training_job import train_classifier


class Trainings:
    """Makes training jobs, reading what they share once. Each is keyed by where its result goes."""

    def __init__(
        self,
        classifiers: Mapping[str, ClassifierSettings],
        data: DataSettings,
        find: Callable[[str], Pretrained] = resolve,
    ) -> None:
        self._classifiers = classifiers
        self._data = data
        self._examples = cache(layout.read_examples)
        self._find = cache(find)

    def check_inputs(self) -> None:
        """A text that a classifier cannot take is found now, not after its training."""
        examples = [e for name in (TRAIN, *self._data.evaluation) for e in self._examples(name)]
        for settings in self._classifiers.values():
            classifier = untrained(self._source(settings), settings, self._data.labels, examples)
            for example in examples:
                classifier.words_seen(example)

    def own(self, seeds: Sequence[int]) -> dict[Path, Job]:
        return {
            layout.model_folder(name, seed): self._job(
                f"{name}, seed {seed}", name, seed, self._data.evaluation, keep_weights=True
            )
            for name, seed in product(self._classifiers, seeds)
        }

    def retrained(self, runs: Iterable[Retraining], removal: Removal) -> dict[Path, Job]:
        return {
            layout.retrained_folder(name, seed, condition.name): self.on_masks(
                run, layout.masks_file(name, seed, condition.name), removal
            )
            for run in runs
            for name, seed, condition, _ in [run]
        }

    def on_masks(self, run: Retraining, masks: Path, removal: Removal) -> Job:
        inputs: dict[str, Any] = {"masks": masks, "removal": removal}
        if run.condition.action == "pattern":
            train, test = ([*map(blanked, self._examples(name))] for name in (TRAIN, TEST))
            # Deleting would leave only the number of words, and not their places.
            inputs |= {"train": train, "evaluation": {TEST: test}, "removal": "mask"}
        return self._job(
            run.title, run.classifier, run.seed, [TEST], keep_weights=run.keep_weights, **inputs
        )

    def _source(self, settings: ClassifierSettings) -> Pretrained | None:
        return None if settings.kind == "lstm" else self._find(settings.encoder)

    def _job(self, title: str, name: str, seed: int, sets: Iterable[str], **rest: Any) -> Job:
        settings = self._classifiers[name]
        inputs = {
            "source": self._source(settings),
            "settings": settings,
            "labels": self._data.labels,
            "train": self._examples(TRAIN),
            "dev_ids": layout.read_dev_ids(seed),
            "evaluation": {each: self._examples(each) for each in sets},
            "seed": seed,
        }
        return Job(title, train_classifier, inputs | rest, cost=settings.training.epochs)


def run_into(jobs: Mapping[Path, Job]) -> None:
    for destination, result in zip(jobs, run_jobs(list(jobs.values())), strict=True):
        shutil.copytree(result, destination, dirs_exist_ok=True)


def copy_full(run: Retraining) -> None:
    copy_predictions(layout.model_folder(run.classifier, run.seed), run)


def copy_predictions(source: Path, run: Retraining) -> None:
    destination = layout.retrained_folder(run.classifier, run.seed, run.condition.name)
    for file in (history_file(source), predictions_file(source, TEST)):
        copy = destination / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
