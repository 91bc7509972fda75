"""Ask the classifier about each rationale alone, and about the text without it."""

from _stage import run

from absa.jobs.shards import run_and_join
from absa.study import layout, plan
from absa.study.params import Params
from absa.study.probe import probe_jobs


def stage(params: Params) -> None:
    jobs = probe_jobs(plan.Plan.of(params), params.rationale, params.evaluate.metrics)
    run_and_join({layout.probes_file(*scores): shards for scores, shards in jobs.items()})


if __name__ == "__main__":
    run(stage, layout.PROBES, jobs="probe")
