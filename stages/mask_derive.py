"""Work out which words each retraining run may see."""

from _stage import run

from absa.study import layout, plan
from absa.study.mask_derive import Masks
from absa.study.params import Params


def stage(params: Params) -> None:
    masks = Masks(params.rationale, params.saliency.seeded_by, params.seeds[0])
    for each in plan.masked_at_once(plan.retrainings(params.retrain, params.seeds)):
        masks.write(each)


if __name__ == "__main__":
    run(stage, layout.MASKS)
