"""Read the corpus into sets of examples, with a dev split for each seed."""

from _stage import run

from absa.base.storage import write_json, write_records
from absa.base.terminal import say
from absa.settings.data import FITTING, TRAIN
from absa.study import layout, plan, prepare
from absa.study.extractor_data import write_extractor_data
from absa.study.params import Params


def stage(params: Params) -> None:
    runs = plan.retrainings(params.retrain, params.seeds)
    sets = prepare.prepare_sets(params.data)
    prepare.check_human_conditions(runs, sets)
    learners = [name for name, each in params.selectors.items() if each.supervised]
    fitting = prepare.fitting_set(sets[TRAIN].examples, params.data.fitting_limit, learners)
    write_records(layout.examples_file(FITTING), fitting)
    for name, each in sets.items():
        write_records(layout.examples_file(name), each.examples)
        say(f"{name}: {len(each.examples)} opinions, {each.left_out.total()} left out")
    for seed in {*params.seeds, *(each.seed for each in runs)} if params.data.train else ():
        dev = prepare.dev_split(sets[TRAIN].examples, params.data.dev_share, seed)
        write_json(layout.dev_file(seed), {"ids": dev})
    write_json(layout.FUNCTION_WORDS, {"words": prepare.function_words(params.data, sets.values())})
    counts = {
        "sets": {name: each.counts() for name, each in sets.items()},
        "extractor_sets": write_extractor_data(params.asw, sets),
    }
    write_json(layout.DATA_COUNTS, counts)


if __name__ == "__main__":
    run(stage)
