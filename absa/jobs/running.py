"""Run the jobs that the store lacks, here or on a cluster."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from absa.base.errors import AbsaError
from absa.base.progress import Progress
from absa.base.terminal import say
from absa.jobs.job import Job
from absa.jobs.upkeep import note_use

_ADDRESS = "ABSA_RAY_ADDRESS"


def run_jobs(jobs: Sequence[Job], models: Sequence[str] = ()) -> list[Path]:
    """Run the jobs that are not done yet, and return the folder with each job's result.

    `models` names the model of each job, so that each model's speed is measured apart.
    """
    distinct = {job.key: job for job in jobs}
    waiting = []
    for job in distinct.values():
        if job.entry.is_finished():
            job.entry.mark_used()
        else:
            waiting.append(job)
    say(f"{len(distinct)} jobs, {len(distinct) - len(waiting)} of them already in the store")
    address = os.environ.get(_ADDRESS)
    if waiting and address:
        require_ray()
        from absa.jobs.cluster import run_on_cluster

        run_on_cluster(waiting, address)
    else:
        _run_here(waiting, {job.key: model for job, model in zip(jobs, models, strict=False)})
    note_use(job.entry for job in jobs)
    return [job.entry.result for job in jobs]


def _run_here(jobs: Sequence[Job], models: Mapping[str, str]) -> None:
    """Run the jobs in turn. One that another run has locked is put off, so two share the work."""

    def kind(job: Job) -> str:
        return f"{job.function.__name__} {models.get(job.key)} {job.inputs.get('method')}"

    by_kind = defaultdict(list)
    for job in jobs:
        by_kind[kind(job)].append(job)
    progress = Progress({name: sum(job.cost for job in each) for name, each in by_kind.items()})
    # One of each kind goes first, since the time left is known only once each has been timed.
    queue = [(each[0], False) for each in by_kind.values()]
    queue += [(job, False) for each in by_kind.values() for job in each[1:]]
    done = 0
    for job, wait in queue:
        if wait:
            say(f"Waiting for another run to finish '{job.title}'.")
        with job.entry.claimed(wait=wait) as held:
            if not held:
                queue.append((job, True))
                continue
            done += 1
            with progress.piece(f"{done}/{len(jobs)} {job.title}", job.cost, kind(job)):
                job.entry.fill(partial(job.function, **job.inputs))


def require_ray() -> None:
    if os.environ.get(_ADDRESS) and find_spec("ray") is None:
        raise AbsaError(
            f"{_ADDRESS} is set, but Ray is not installed. "
            'Run `pip install ".[ray]"` in the checkout, or unset it.'
        )
