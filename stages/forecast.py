"""Not a stage: `absa plan` runs this, so that a study is costed by its own copy of the code."""

import prepare
from _stage import run

from absa.study.cost.forecast import forecast
from absa.study.params import Params


def show(params: Params) -> None:
    print(*forecast(params, prepare.stage), sep="\n")


if __name__ == "__main__":
    run(show)
