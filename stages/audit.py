"""Find what each classifier relies on over an evaluation set."""

from _stage import run

from absa.jobs.shards import run_and_join
from absa.study import layout
from absa.study.audit import audit_jobs
from absa.study.params import Params


def stage(params: Params) -> None:
    sets, seed = params.data.evaluation, params.seeds[0]
    run_and_join(
        audit_jobs(params.classifiers, sets, seed, params.asw.extractors, params.report.audit)
    )


if __name__ == "__main__":
    run(stage, layout.AUDITS, jobs="audit")
