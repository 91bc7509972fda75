"""Running the jobs that the store lacks, here or on a cluster."""

import os
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from absa.base.errors import AbsaError
from absa.base.progress import Progress
from absa.base.terminal import say
from absa.jobs.job import Job
from absa.jobs.sharing import note_use

_ADDRESS = "ABSA_RAY_ADDRESS"


def run_jobs(jobs: Sequence[Job]) -> list[Path]:
    """The folder with each job's result."""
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
        _run_here(waiting)
    note_use(job.entry for job in jobs)
    return [job.entry.result for job in jobs]


def _run_here(jobs: Sequence[Job]) -> None:
    """A job that another run is at is put off to the end, so two runs share the work."""
    progress = Progress(sum(job.cost for job in jobs))
    queue = [(job, False) for job in jobs]
    done = 0
    for job, wait in queue:
        if wait:
            say(f"Waiting for another run to finish '{job.title}'.")
        with job.entry.claimed(wait=wait) as held:
            if not held:
                queue.append((job, True))
                continue
            done += 1
            with progress.piece(f"{done}/{len(jobs)} {job.title}", job.cost):
                job.entry.fill(partial(job.function, **job.inputs))


def require_ray() -> None:
    if os.environ.get(_ADDRESS) and find_spec("ray") is None:
        raise AbsaError(
            f"{_ADDRESS} is set, but Ray is not installed. "
            'Run `pip install ".[ray]"` in the checkout, or unset it.'
        )
