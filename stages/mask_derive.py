"""Work out which words each retraining run may see."""

from _stage import run

from absa.base.storage import write_records
from absa.settings.data import TEST, TRAIN
from absa.settings.params import Params
from absa.study import layout, plan
from absa.study.masking import Masks


def stage(params: Params) -> None:
    if not params.retrain:
        return
    masks = Masks(layout.read_examples(TRAIN) + layout.read_examples(TEST), params.rationale)
    for each in plan.retrainings(params.retrain, params.seeds):
        path = layout.masks_file(each.classifier, each.seed, each.condition.name)
        write_records(path, masks.of(each))


if __name__ == "__main__":
    run(stage, layout.MASKS)
