"""Finished jobs, kept outside any stage's outputs so that a stopped stage can resume."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from absa.base.cache import cache_folder, folder_digests
from absa.base.progress import Progress, say
from absa.jobs.job import Job


def run_jobs(jobs: Sequence[Job]) -> list[Path]:
    """The folder with each job's result. Only the jobs that the store lacks are run."""
    distinct = {job.key: job for job in jobs}
    waiting = [job for job in distinct.values() if not is_finished(job)]
    say(f"{len(distinct)} jobs, {len(distinct) - len(waiting)} of them already in the store")
    progress = Progress(sum(job.cost for job in waiting))
    for number, job in enumerate(waiting, start=1):
        with progress.piece(f"{number}/{len(waiting)} {job.title}", job.cost):
            _run(job)
    return [_entry(job) / "result" for job in jobs]


def is_finished(job: Job) -> bool:
    """Whether the job's result is there, and still as it was written."""
    entry = _entry(job)
    try:
        written = json.loads((entry / "digests.json").read_bytes())
        return bool(written == folder_digests(entry / "result"))
    except (OSError, ValueError):
        return False


def _entry(job: Job) -> Path:
    return cache_folder() / "jobs" / job.function.__name__ / job.key


def _run(job: Job) -> None:
    entry = _entry(job)
    partial = entry.with_suffix(".partial")
    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.with_suffix(".lock")):
        # Another process may have finished it while this one waited.
        if is_finished(job):
            return
        if entry.exists():
            say(f"The stored result of '{job.title}' is damaged; running it again.")
            shutil.rmtree(entry)
        shutil.rmtree(partial, ignore_errors=True)
        (partial / "result").mkdir(parents=True)
        try:
            job.function(partial / "result", **job.inputs)
            (partial / "digests.json").write_text(json.dumps(folder_digests(partial / "result")))
            partial.rename(entry)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
