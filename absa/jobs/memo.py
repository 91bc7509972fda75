"""A call whose records are kept in the job store, for work that is done outside a study."""

from collections.abc import Callable
from typing import TypeVar

from absa.base.storage import read_records, write_records
from absa.jobs.job import Job

Record = TypeVar("Record")
_FILE = "records.jsonl"


def remembered(job: Job, call: Callable[[], list[Record]], kind: type[Record]) -> list[Record]:
    """`job` gives only the key. It is `call` that runs, so it may use what is in memory."""
    if job.entry.is_finished():
        job.entry.mark_used()
    else:
        with job.entry.claimed(wait=True):
            job.entry.fill(lambda folder: write_records(folder / _FILE, call()))
    return read_records(job.entry.result / _FILE, kind)
