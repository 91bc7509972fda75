"""Fit each selector, and have it choose a rationale for each example."""

from pathlib import Path

from _stage import run

from absa.jobs.job import Job
from absa.jobs.shards import run_and_join
from absa.study import layout, plan
from absa.study.params import Params
from absa.study.select import Selection


def stage(params: Params) -> None:
    selection = Selection(params.selectors, params.rationale)
    jobs: dict[Path, list[Job]] = {}
    for scores, names in plan.Plan.of(params).selections().items():
        selection.write(scores, names)
        jobs |= selection.jobs(scores, names)
    run_and_join(jobs)


if __name__ == "__main__":
    run(stage, layout.RATIONALES, jobs="select")
