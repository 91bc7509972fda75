"""Aggregate saliency over aspect-sentiment groups, for each +asw method."""

from _stage import run

from absa.settings.params import Params
from absa.study import layout, plan
from absa.study.aggregating import write_aggregated


def stage(params: Params) -> None:
    wanted = plan.wanted_scores(
        params.classifiers, params.seeds, params.methods, params.data.evaluation, params.retrain
    )
    for scores, extractor in plan.aggregated_scores(wanted, params.asw).items():
        write_aggregated(scores, extractor, params.asw.aggregation)


if __name__ == "__main__":
    run(stage, layout.AGGREGATED)
