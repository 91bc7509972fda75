"""Find the aspect-sentiment groups of each set that a +asw method is applied to."""

from _stage import run

from absa.jobs.running import run_jobs
from absa.study import layout, plan
from absa.study.asw_extract import Extractor
from absa.study.params import Params


def stage(params: Params) -> None:
    wanted = plan.Plan.of(params).scores()
    for name, sets in plan.extracted_sets(wanted, params.asw).items():
        extractor = Extractor(name, params.asw, sets, params.data.language)
        for jobs in extractor.rounds:
            run_jobs(jobs)
        extractor.write()


if __name__ == "__main__":
    run(stage, layout.GROUPS, jobs="asw-extract")
