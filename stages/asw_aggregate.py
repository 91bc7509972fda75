"""Aggregate saliency over aspect-sentiment groups, for each +asw method."""

from _stage import run

from absa.settings.params import Params
from absa.study import layout, plan
from absa.study.aggregating import write_aggregated


def stage(params: Params) -> None:
    for scores, asked in plan.aggregated_scores(plan.Wanted.of(params).scores()).items():
        write_aggregated(scores, asked, params.asw)


if __name__ == "__main__":
    run(stage, layout.AGGREGATED)
