"""Read the corpus into sets of examples, with a dev split for each seed."""

from _stage import run

from absa.base.progress import say
from absa.base.storage import write_json, write_records
from absa.settings.data import TRAIN
from absa.settings.params import Params
from absa.study import layout, plan, prepare


def stage(params: Params) -> None:
    runs = plan.retrainings(params.retrain, params.seeds)
    sets = prepare.prepare_sets(params.data)
    prepare.check_human_conditions(runs, sets)
    lessons = {
        name: prepare.prepare_lessons(name, extractor.train, sets)
        for name, extractor in params.asw.extractors.items()
        if extractor.kind == "tagger" and extractor.train
    }
    for name, each in sets.items():
        write_records(layout.examples_file(name), each.examples)
        say(f"{name}: {len(each.examples)} opinions, {each.left_out.total()} left out")
    for name, each in lessons.items():
        write_records(layout.lessons_file(name), each.examples)
    for seed in {*params.seeds, *(each.seed for each in runs)}:
        dev = prepare.dev_split(sets[TRAIN].examples, params.data.dev_share, seed)
        write_json(layout.dev_file(seed), {"ids": dev})
    write_json(layout.FUNCTION_WORDS, {"words": prepare.function_words(params.data, sets.values())})
    counts = {
        "sets": {name: each.counts() for name, each in sets.items()},
        "extractor_sets": {name: each.counts() for name, each in lessons.items()},
    }
    write_json(layout.DATA_COUNTS, counts)


if __name__ == "__main__":
    run(stage)
