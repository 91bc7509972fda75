"""Retrain from the pretrained weights under each masking condition."""

from collections.abc import Callable
from functools import partial

from _stage import run

from absa.models.loading.pretrained import Pretrained, resolve
from absa.study import layout, plan
from absa.study.finetune import Trainings, copy_full
from absa.study.params import Params
from absa.study.roar_train import Recursion
from absa.study.steps import Rounds, StudyStep


def stage(params: Params, find: Callable[[str], Pretrained] = resolve) -> Rounds:
    runs, seeds = plan.retrainings(params.retrain, params.seeds), params.seeds
    yield [
        StudyStep(write=partial(copy_full, each)) for each in runs if plan.is_own_model(each, seeds)
    ]
    trainings, removal = Trainings(params.classifiers, params.data, find), params.rationale.removal
    yield [trainings.retrained(each, removal) for each in runs if plan.is_plain(each, seeds)]
    folded = plan.cross_validated(params.retrain, seeds)
    yield [trainings.cross_validated(each, count, removal) for each, count in folded.items()]
    recursion = Recursion(trainings, params.saliency, params.asw, params.rationale)
    for chain in plan.recursions(runs):
        yield from recursion.rounds(chain)


if __name__ == "__main__":
    run(stage, layout.RETRAINED, jobs="roar-train")
