"""Fit each selector, and have it choose a rationale for each example."""

from pathlib import Path

from _stage import run

from absa.jobs.job import Job
from absa.jobs.shards import run_and_join
from absa.settings.params import Params
from absa.study import layout, plan
from absa.study.selecting import Selecting


def stage(params: Params) -> None:
    selecting = Selecting(params.selectors, params.rationale)
    jobs: dict[Path, list[Job]] = {}
    for scores, names in plan.Wanted.of(params).selections().items():
        selecting.write(scores, names)
        jobs |= selecting.jobs(scores, names)
    run_and_join(jobs)


if __name__ == "__main__":
    run(stage, layout.RATIONALES)
