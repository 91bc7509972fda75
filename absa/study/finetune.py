"""The finetune and roar-train stages: a training job for each model, and its result in place."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError
from absa.base.storage import read_json, read_records, write_json, write_records
from absa.base.terminal import say
from absa.data.splits import fold_splits, sample
from absa.jobs.job import Job
from absa.models.loading.encoder import with_encoder_path
from absa.models.loading.folder import DESCRIPTION
from absa.models.loading.pretrained import Pretrained, resolve
from absa.models.loading.study import trained_model
from absa.models.model import Model
from absa.models.training.finetuning import untrained
from absa.rationales.conditions import blanked
from absa.records import Example, Prediction
from absa.settings.data import TEST, TRAIN, TRAINING_SAMPLE, DataSettings
from absa.settings.models import ClassifierSettings, Removal, TrainableSettings, TrainedSettings
from absa.study import layout
from absa.study.jobs.predicting import predict_sets
from absa.study.jobs.training import record_classifier, train_classifier
from absa.study.plan import Retraining
from absa.study.steps import StudyStep


class Trainings:
    """Makes the steps that train a study's classifiers, and reads what they share once."""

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
        """Find any text that a classifier cannot take now, and not after its training."""
        examples = [e for name in (TRAIN, *self._data.evaluation) for e in self._examples(name)]
        for settings in self._classifiers.values():
            if settings.kind == "trained":
                continue
            classifier = untrained(self._source(settings), settings, self._data.labels, examples)
            for example in examples:
                classifier.words_seen(example)

    def own(self, seeds: Sequence[int], removal: Removal) -> list[StudyStep]:
        """Return the steps that train each classifier on the whole texts."""
        steps = []
        for name, settings in self._classifiers.items():
            record = self._record(name, settings) if settings.kind == "trained" else None
            for seed in seeds:
                job = record or self._job(f"{name}, seed {seed}", name, seed)
                steps.append(_kept_model(name, job, layout.model_folder(name, seed), removal))
        return steps

    def predictions(self, seeds: Sequence[int]) -> list[StudyStep]:
        """Return the steps that ask those models. They stand apart, so a new set trains nothing."""
        steps = []
        for (name, settings), seed in product(self._classifiers.items(), seeds):
            sets = {each: self._examples(each) for each in self._data.evaluation}
            train = [] if settings.kind == "trained" else self._examples(TRAIN)
            if train:
                held_out = set(layout.read_dev_ids(seed))
                learnt = [example for example in train if example.id not in held_out]
                sets[TRAIN] = sample(learnt, TRAINING_SAMPLE, balanced=False)
            model = layout.model_folder(name, seed)
            inputs = {"model": model, "sets": sets, "train": train}
            job = Job(f"{name}, seed {seed}, predictions", predict_sets, inputs)
            steps.append(StudyStep(job.title, name, [job], folder=model))
        return steps

    def evaluator(self, name: str, seed: int, epochs: int | None, removal: Removal) -> StudyStep:
        """Return the step that trains on random masks. They teach less, so the epochs double."""
        title = f"{name}, seed {seed}, evaluator"
        settings = self._trainable(name)
        recipe = settings.training
        recipe = recipe.model_copy(update={"epochs": epochs or 2 * recipe.epochs})
        longer = settings.model_copy(update={"training": recipe})
        job = self._job(title, name, seed, settings=longer, masks="random", removal=removal)
        return _kept_model(name, job, layout.evaluator_folder(name, seed), removal)

    def _record(self, name: str, settings: TrainedSettings) -> Job:
        model = trained_model(settings)
        for note in model.check(
            [e for each in self._data.evaluation for e in self._examples(each)]
        ):
            say(f"{name}: {note}")
        if set(model.labels) != set(self._data.labels):
            raise AbsaError(
                f"classifiers.{name} has the labels {', '.join(model.labels)}. Give it `labels` "
                f"from data.labels, which are {', '.join(self._data.labels)}."
            )
        inputs = {"settings": pinned(settings, model), "fingerprint": model.fingerprint}
        return Job(name, record_classifier, inputs)

    def retrained(self, run: Retraining, removal: Removal) -> StudyStep:
        """Return the step that trains a classifier on the masks of one condition."""
        place = (run.classifier, run.seed, run.condition.name)
        job = self.on_masks(run, layout.masks_file(*place), removal)
        return StudyStep(job.title, run.classifier, [job], folder=layout.retrained_folder(*place))

    def cross_validated(self, run: Retraining, count: int, removal: Removal) -> StudyStep:
        """Return the step that tests each fold of the training set, by a model of the rest."""
        place = (run.classifier, run.seed, run.condition.name)
        masks, title, jobs = layout.masks_file(*place), f"{run.title}, folds", []
        for rest, fold in fold_splits(self._examples(TRAIN), self._examples(TEST), count, run.seed):
            jobs.append(self._masked(title, run, masks, removal, rest, fold))
        destination = layout.predictions_file(layout.retrained_folder(*place), TRAIN)
        write = partial(_join_predictions, jobs, destination)
        return StudyStep(title, run.classifier, jobs, write=write)

    def on_masks(self, run: Retraining, masks: Path, removal: Removal) -> Job:
        train, test = self._examples(TRAIN), self._examples(TEST)
        return self._masked(run.title, run, masks, removal, train, test)

    def _masked(
        self,
        title: str,
        run: Retraining,
        masks: Path,
        removal: Removal,
        train: Sequence[Example],
        test: Sequence[Example],
    ) -> Job:
        if run.condition.action == "pattern":
            # Deleting would leave only the number of words, and not their places.
            train, test, removal = [*map(blanked, train)], [*map(blanked, test)], "mask"
        inputs = {"masks": masks, "removal": removal, "train": train, "test": test}
        return self._job(title, run.classifier, run.seed, keep_weights=run.keep_weights, **inputs)

    def _source(self, settings: ClassifierSettings) -> Pretrained | None:
        return self._find(settings.encoder) if settings.kind == "transformer" else None

    def _trainable(self, name: str) -> TrainableSettings:
        settings = self._classifiers[name]
        assert settings.kind != "trained"
        return (
            settings
            if settings.kind == "lstm"
            else with_encoder_path(settings, self._find(settings.encoder))
        )

    def _job(self, title: str, name: str, seed: int, **rest: Any) -> Job:
        settings = self._trainable(name)
        inputs = {
            "source": self._source(self._classifiers[name]),
            "settings": settings,
            "labels": self._data.labels,
            "train": self._examples(TRAIN),
            "dev_ids": layout.read_dev_ids(seed),
            "seed": seed,
        }
        return Job(title, train_classifier, inputs | rest, cost=settings.training.epochs)


def pinned(settings: TrainedSettings, model: Model) -> TrainedSettings:
    """Return settings that find the same weights from any folder, even if the hub's change."""
    commit = model.settings.get("revision")
    found = {
        key: str(Path(name).expanduser().resolve())
        for key, name in (("model", settings.model), ("tokenizer", settings.tokenizer))
        if name and Path(name).expanduser().is_dir()
    }
    if commit and "model" not in found:
        found["model"] = f"{settings.model.partition('@')[0]}@{commit}"
    return settings.model_copy(update=found)


def copy_full(run: Retraining) -> None:
    copy_predictions(layout.model_folder(run.classifier, run.seed), run)


def copy_predictions(source: Path, run: Retraining) -> None:
    destination = layout.retrained_folder(run.classifier, run.seed, run.condition.name)
    for file in (layout.history_file(source), layout.predictions_file(source, TEST)):
        copy = destination / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _join_predictions(jobs: Sequence[Job], destination: Path) -> None:
    files = (layout.predictions_file(job.entry.result, TEST) for job in jobs)
    by_id = {answer.id: answer for file in files for answer in read_records(file, Prediction)}
    write_records(destination, (by_id[example.id] for example in layout.read_examples(TRAIN)))


def _kept_model(name: str, job: Job, folder: Path, removal: Removal) -> StudyStep:
    return StudyStep(job.title, name, [job], folder, partial(_record_removal, folder, removal))


def _record_removal(model: Path, removal: Removal) -> None:
    """Note it for `absa explain`, outside the training job, which a change would repeat."""
    description = read_json(model / DESCRIPTION)
    # It may be a link into the job store.
    (model / DESCRIPTION).unlink()
    write_json(model / DESCRIPTION, description | {"removal": removal})
