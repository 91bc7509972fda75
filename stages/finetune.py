"""Train each classifier on the unmasked data, once for each seed."""

from _stage import run

from absa.settings.params import Params
from absa.study.training import Trainings, run_into


def stage(params: Params) -> None:
    trainings = Trainings(params.classifiers, params.data)
    trainings.check_inputs()
    run_into(trainings.own(params.seeds))


if __name__ == "__main__":
    run(stage)
