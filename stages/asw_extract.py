"""Find the aspect-sentiment groups of each set that a +asw method is applied to."""

from _stage import run

from absa.settings.params import Params
from absa.study import layout, plan
from absa.study.extracting import extract


def stage(params: Params) -> None:
    wanted = plan.wanted_scores(
        params.classifiers, params.seeds, params.methods, params.data.evaluation, params.retrain
    )
    extractor_of = plan.aggregated_scores(wanted, params.asw)
    for name, settings in params.asw.extractors.items():
        sets = {scores.examples for scores, used in extractor_of.items() if used == name}
        if sets:
            extract(name, settings, sorted(sets))


if __name__ == "__main__":
    run(stage, layout.GROUPS)
