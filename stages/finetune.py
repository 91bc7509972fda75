"""Train each classifier on the unmasked data, once for each seed."""

from _stage import run

from absa.study.finetune import Trainings, record_removal, run_into
from absa.study.params import Params


def stage(params: Params) -> None:
    trainings = Trainings(params.classifiers, params.data)
    trainings.check_inputs()
    run_into(jobs := trainings.own(params.seeds))
    for model in jobs:
        record_removal(model, params.saliency.removal)
    run_into(trainings.predictions(params.seeds))


if __name__ == "__main__":
    run(stage, jobs="finetune")
