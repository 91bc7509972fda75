"""Find the aspect-sentiment groups of each set that a +asw method is applied to."""

from _stage import run

from absa.jobs.running import run_jobs
from absa.settings.params import Params
from absa.study import layout, plan
from absa.study.asw_extract import Extracting


def stage(params: Params) -> None:
    wanted = plan.Wanted.of(params).scores()
    for name, sets in plan.extracted_sets(wanted, params.asw).items():
        extracting = Extracting(name, params.asw, sets, params.data.language)
        for jobs in extracting.rounds:
            run_jobs(jobs)
        extracting.write()


if __name__ == "__main__":
    run(stage, layout.GROUPS)
