"""Score the words of the evaluation sets, and of the training set where a condition needs it."""

from _stage import run

from absa.settings.params import Params
from absa.study import plan
from absa.study.explaining import saliency_jobs, write_scores


def stage(params: Params) -> None:
    wanted = plan.Wanted.of(params).scores()
    write_scores(saliency_jobs(plan.base_scores(wanted), params.saliency))


if __name__ == "__main__":
    run(stage)
