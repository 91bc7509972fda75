"""Which of a study's jobs are in the store already.

A job's key depends on the results before it. So this goes through the stages in a scratch folder,
and puts each stored result where the next stage would look for it.
"""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from absa.jobs.job import Job
from absa.jobs.shards import join
from absa.models.loading.pretrained import Pretrained
from absa.records import KeptWords
from absa.settings.data import TEST
from absa.settings.models import Removal
from absa.study import plan
from absa.study.asw_aggregate import write_aggregated
from absa.study.asw_extract import Extractor
from absa.study.audit import audit_jobs
from absa.study.evaluator import scoring_jobs, training_jobs
from absa.study.finetune import Trainings, record_removal
from absa.study.mask_derive import Masks
from absa.study.params import Params
from absa.study.probe import probe_jobs
from absa.study.roar_train import Recursion
from absa.study.saliency import join_shards, saliency_jobs
from absa.study.select import Selection


class Step(NamedTuple):
    """A training, or the jobs behind one file."""

    stage: str
    title: str
    # The name of the classifier or extractor.
    model: str
    jobs: Sequence[Job]
    waiting: Sequence[Job]


def study_steps(params: Params, find: Callable[[str], Pretrained]) -> Iterator[Step]:
    """The working folder must hold the prepared data, and no other outputs."""
    trainings = Trainings(params.classifiers, params.data, find)
    yield from _models("finetune", trainings.own(params.seeds), params.saliency.removal)
    for folder, job in trainings.predictions(params.seeds).items():
        yield (step := _step("finetune", job.title, folder.parent.name, [job]))
        if not step.waiting:
            shutil.copytree(job.entry.result, folder, dirs_exist_ok=True)

    wanted = plan.Plan.of(params)
    for scores, jobs in saliency_jobs(plan.base_scores(wanted.scores()), params.saliency).items():
        yield (step := _step("saliency", scores.title, scores.classifier, jobs))
        if not step.waiting:
            with suppress(FileNotFoundError):
                join_shards(scores, [job.entry.result for job in jobs])

    for name, sets in plan.extracted_sets(wanted.scores(), params.asw).items():
        extractor = Extractor(name, params.asw, sets, params.data.language, find)
        jobs = [job for each in extractor.rounds for job in each]
        yield (step := _step("asw-extract", name, name, jobs))
        if not step.waiting:
            extractor.write()
    for scores, asked in plan.aggregated_scores(wanted.scores()).items():
        with suppress(FileNotFoundError):
            write_aggregated(scores, asked, params.asw)

    yield from _asking(params, wanted)
    tested, seed, settings = params.data.evaluation, params.seeds[0], params.report.audit
    for [job] in audit_jobs(
        params.classifiers, tested, seed, params.asw.extractors, settings
    ).values():
        yield _step("audit", job.title, job.inputs["name"], [job])
    yield from _retraining(params, trainings)
    yield from _evaluator(params, trainings)


def _models(stage: str, jobs: Mapping[Path, Job], removal: Removal) -> Iterator[Step]:
    for folder, job in jobs.items():
        # The classifier's name follows the stage's folder.
        yield (step := _step(stage, job.title, folder.parts[2], [job]))
        if not step.waiting:
            shutil.copytree(job.entry.result, folder, copy_function=os.symlink)
            record_removal(folder, removal)


def _asking(params: Params, wanted: plan.Plan) -> Iterator[Step]:
    selection = Selection(params.selectors, params.rationale)
    for scores, names in wanted.selections().items():
        with suppress(FileNotFoundError):
            selection.write(scores, names)
        for file, jobs in selection.jobs(scores, names).items():
            yield (step := _step("select", f"{scores.title}, {file.stem}", scores.classifier, jobs))
            if not step.waiting:
                join([job.entry.result for job in jobs], file)
    for scores, jobs in probe_jobs(wanted, params.rationale, params.evaluate.metrics).items():
        yield _step("probe", scores.title, scores.classifier, jobs)


def _retraining(params: Params, trainings: Trainings) -> Iterator[Step]:
    runs = plan.retrainings(params.retrain, params.seeds)
    masks = Masks(params.rationale, params.saliency.seeded_by, params.seeds[0])
    for run in plan.masked_at_once(runs):
        with suppress(FileNotFoundError):
            masks.write(run)
        if plan.is_plain(run, params.seeds):
            [job] = trainings.retrained([run], params.rationale.removal).values()
            yield _step("roar-train", job.title, run.classifier, [job])
    recursion = Recursion(trainings, params.saliency, params.asw, params.rationale)
    for chain in plan.recursions(runs):
        for run, jobs in recursion.rounds(chain):
            yield _step("roar-train", jobs[0].title, run.classifier, jobs)


def _evaluator(params: Params, trainings: Trainings) -> Iterator[Step]:
    if (settings := params.evaluate.evaluator) is None:
        return
    runs = plan.evaluator_runs(plan.Plan.of(params), settings, params.rationale.length)
    masks = Masks(params.rationale, params.saliency.seeded_by, params.seeds[0], [TEST])

    def known(run: plan.Retraining) -> Sequence[KeptWords]:
        with suppress(FileNotFoundError):
            return masks.kept(run)
        return ()

    removal = params.rationale.removal
    models = training_jobs(runs, trainings, settings.epochs, removal)
    yield from _models("evaluator", models, removal)
    jobs = [job for [job] in scoring_jobs(runs, known, removal).values()]
    yield _step("evaluator", f"{runs[0].classifier}, every condition", runs[0].classifier, jobs)


def _step(stage: str, title: str, model: str, jobs: Sequence[Job]) -> Step:
    return Step(stage, title, model, jobs, [job for job in jobs if not job.is_done()])
