"""Which of a study's jobs are in the store already.

A job's key depends on the results before it. So this goes through the stages in a scratch folder,
and puts each stored result where the next stage would look for it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from absa.jobs.job import Job
from absa.models.pretrained import Pretrained
from absa.settings.params import Params
from absa.study import plan
from absa.study.aggregating import write_aggregated
from absa.study.explaining import join_shards, saliency_jobs
from absa.study.extracting import Extracting
from absa.study.masking import Masks
from absa.study.training import Trainings


class Step(NamedTuple):
    """A training, or the jobs behind one file."""

    stage: str
    title: str
    # The name of the classifier or extractor.
    model: str
    jobs: Sequence[Job]
    waiting: Sequence[Job]


def survey(params: Params, find: Callable[[str], Pretrained]) -> Iterator[Step]:
    """The working folder must hold the prepared data, and no other outputs."""
    trainings = Trainings(params.classifiers, params.data, find)
    for folder, job in trainings.own(params.seeds).items():
        yield (step := _step("finetune", job.title, folder.parent.name, [job]))
        if not step.waiting:
            folder.parent.mkdir(parents=True, exist_ok=True)
            folder.symlink_to(job.entry.result)

    wanted = plan.wanted_scores(
        params.classifiers, params.seeds, params.methods, params.data.evaluation, params.retrain
    )
    for scores, jobs in saliency_jobs(plan.base_scores(wanted), params.saliency).items():
        yield (step := _step("saliency", scores.title, scores.classifier, jobs))
        if not step.waiting:
            join_shards(scores, [job.entry.result for job in jobs])

    for name, sets in plan.extracted_sets(wanted, params.asw).items():
        extracting = Extracting(name, params.asw.extractors[name], sets, find)
        yield (step := _step("asw-extract", name, name, extracting.jobs))
        if not step.waiting:
            extracting.write(job.entry.result for job in extracting.jobs)
    for scores, extractor in plan.aggregated_scores(wanted, params.asw).items():
        with suppress(FileNotFoundError):
            write_aggregated(scores, extractor, params.asw.aggregation)

    runs = plan.retrainings(params.retrain, params.seeds)
    masks = Masks(params.rationale)
    for run in (run for run in runs if not plan.is_own_model(run, params.seeds)):
        with suppress(FileNotFoundError):
            masks.write(run)
        [job] = trainings.retrained([run], params.rationale.removal).values()
        yield _step("roar-train", job.title, run.classifier, [job])


def _step(stage: str, title: str, model: str, jobs: Sequence[Job]) -> Step:
    return Step(stage, title, model, jobs, [job for job in jobs if not _is_done(job)])


def _is_done(job: Job) -> bool:
    has_inputs = all(value.exists() for value in job.inputs.values() if isinstance(value, Path))
    return has_inputs and job.entry.is_finished()
