"""Measure accuracy under each condition, and agreement with the human rationales."""

from itertools import product

from _stage import run

from absa.base.progress import say
from absa.base.storage import read_json, write_json, write_plain_json
from absa.settings.data import TRAIN
from absa.settings.params import Params
from absa.study import accuracy, layout, plan, results
from absa.study.plausibility import Plausibility


def stage(params: Params) -> None:
    sets = {name: layout.read_examples(name) for name in params.data.evaluation}
    stored = plan.wanted_scores(
        params.classifiers, params.seeds, params.methods, sets, params.retrain
    )
    classifiers = accuracy.classifier_table(params.classifiers, params.seeds, sets)
    roar = accuracy.roar_table(plan.retrainings(params.retrain, params.seeds), sets, params.asw)

    function_words = read_json(layout.FUNCTION_WORDS)["words"]
    judge = Plausibility(
        {TRAIN: layout.read_examples(TRAIN), **sets}, function_words, params.rationale
    )
    human = {}
    for name in sets if "agreement" in params.evaluate.metrics else ():
        if judge.sets[name]:
            human[name] = judge.human(name)
        else:
            say(f"Agreement is left out for '{name}': it has no human rationales.")
    comparisons = [
        judge.compare(*names, params.seeds, stored)
        for names in product(human, params.classifiers, params.methods)
    ]

    write_json(layout.METRICS / "classifiers.json", {"classifiers": classifiers})
    write_plain_json(layout.METRICS / "roar.json", roar)
    results.write_data_counts(plan.extracted_sets(stored, params.asw))
    results.write_agreement(human, comparisons, params.rationale.length, params.asw)
    results.write_word_counts(comparisons, params.evaluate.top_words)
    results.write_curves(human, comparisons, roar)
    headline = params.evaluate.headline or min(params.methods, key=lambda name: name == "random")
    summary = results.summary(classifiers, roar, comparisons, headline)
    write_plain_json(layout.METRICS / "summary.json", summary)


if __name__ == "__main__":
    run(stage)
