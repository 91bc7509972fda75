"""The evaluator stage: one model that learnt from random masks answers for every condition."""

from collections.abc import Callable, Sequence
from pathlib import Path

from absa.jobs.job import Job
from absa.records import KeptWords
from absa.settings.data import TEST
from absa.settings.models import Removal
from absa.study import layout
from absa.study.finetune import Trainings
from absa.study.jobs.predicting import predict_masked
from absa.study.plan import Retraining


def training_jobs(
    runs: Sequence[Retraining], trainings: Trainings, epochs: int | None, removal: Removal
) -> dict[Path, Job]:
    return {
        layout.evaluator_folder(name, seed): trainings.evaluator(name, seed, epochs, removal)
        for name, seed in dict.fromkeys((run.classifier, run.seed) for run in runs)
    }


def scoring_jobs(
    runs: Sequence[Retraining], masks: Callable[[Retraining], Sequence[KeptWords]], removal: Removal
) -> dict[Path, list[Job]]:
    examples, jobs = layout.read_examples(TEST), {}
    for run in runs:
        inputs = {
            "model": layout.evaluator_folder(run.classifier, run.seed),
            "examples": examples,
            "kept": [row.kept for row in masks(run)],
            "removal": removal,
        }
        file = layout.evaluator_labels_file(run.classifier, run.seed, run.condition.name)
        jobs[file] = [Job(run.title, predict_masked, inputs)]
    return jobs
