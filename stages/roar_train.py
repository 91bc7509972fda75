"""Retrain from the pretrained weights under each masking condition."""

from _stage import run

from absa.study import layout, plan
from absa.study.finetune import Trainings, copy_full, run_into
from absa.study.params import Params
from absa.study.roar_train import Recursion


def stage(params: Params) -> None:
    runs = plan.retrainings(params.retrain, params.seeds)
    for each in runs:
        if plan.is_own_model(each, params.seeds):
            copy_full(each)
    trainings = Trainings(params.classifiers, params.data)
    plain = [each for each in runs if plan.is_plain(each, params.seeds)]
    run_into(trainings.retrained(plain, params.rationale.removal))
    for chain in plan.recursions(runs):
        Recursion(trainings, params.saliency, params.asw, params.rationale).run(chain)


if __name__ == "__main__":
    run(stage, layout.RETRAINED, jobs="roar-train")
