"""Retrain from the pretrained weights under each masking condition."""

from _stage import run

from absa.settings.params import Params
from absa.study import layout, plan
from absa.study.training import Trainings, copy_full, run_into


def stage(params: Params) -> None:
    to_train = []
    for each in plan.retrainings(params.retrain, params.seeds):
        if plan.is_own_model(each, params.seeds):
            copy_full(each)
        else:
            to_train.append(each)
    trainings = Trainings(params.classifiers, params.data)
    run_into(trainings.retrained(to_train, params.rationale.removal))


if __name__ == "__main__":
    run(stage, layout.RETRAINED)
