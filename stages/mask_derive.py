"""Work out which words each retraining run may see."""

from _stage import run

from absa.settings.params import Params
from absa.study import layout, plan
from absa.study.masking import Masks


def stage(params: Params) -> None:
    masks = Masks(params.rationale)
    for each in plan.masked_at_once(plan.retrainings(params.retrain, params.seeds)):
        masks.write(each)


if __name__ == "__main__":
    run(stage, layout.MASKS)
