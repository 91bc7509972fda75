"""Score the words of the evaluation sets, and of the training set where a condition needs it."""

from _stage import run

from absa.study import plan
from absa.study.params import Params
from absa.study.saliency import saliency_jobs, write_scores


def stage(params: Params) -> None:
    wanted = plan.Plan.of(params).scores()
    write_scores(saliency_jobs(plan.base_scores(wanted), params.saliency))


if __name__ == "__main__":
    run(stage, jobs="saliency")
