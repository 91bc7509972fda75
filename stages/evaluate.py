"""Measure accuracy under each condition, faithfulness, and agreement with the human rationales."""

from _stage import run

from absa.base.storage import read_json, write_json, write_plain_json, write_records
from absa.settings.data import TEST
from absa.study import layout, plan
from absa.study.evaluate.accuracy import (
    classifier_table,
    evaluator_table,
    other_samples,
    retraining_tables,
)
from absa.study.evaluate.agreement import compare_with_people, word_table
from absa.study.evaluate.extractors import extractor_tables
from absa.study.evaluate.measures import measure_tables
from absa.study.evaluate.selectors import selector_tables
from absa.study.evaluate.summary import summary, write_curves
from absa.study.params import Params


def stage(params: Params) -> None:
    wanted, asw, length = plan.Plan.of(params), params.asw, params.rationale.length
    sets = {name: layout.read_examples(name) for name in params.data.evaluation}
    test = sets.get(TEST, [])
    classifiers = classifier_table(params.classifiers, params.seeds, sets)
    retrained = plan.retrainings(params.retrain, params.seeds)
    roar, controls = retraining_tables(retrained, test, asw, params.selectors)
    folded = [*plan.cross_validated(params.retrain, params.seeds)]
    controls["samples"] = other_samples(retrained, folded, test)
    scored = plan.evaluator_runs(wanted, params.evaluate.evaluator, length)
    compared = sets if "agreement" in params.evaluate.metrics else {}
    human, comparisons = compare_with_people(compared, wanted, params.rationale)
    methods = [
        {**each.names, "supervised": plan.is_supervised(each.method, asw), **each.figures}
        for each in comparisons
    ]
    measures = measure_tables(wanted, params.rationale, params.evaluate)
    files = {
        "data": read_json(layout.DATA_COUNTS),
        "classifiers": {"classifiers": classifiers},
        "controls": controls,
        "evaluator": evaluator_table(scored, retrained, test, asw, params.selectors),
        "agreement": {"length": length, "human": human, "methods": methods},
        "words": {"methods": [word_table(each, params.evaluate.top_words) for each in comparisons]},
        "extractors": extractor_tables(plan.extracted_sets(wanted.scores(), asw), asw),
        "measures": measures,
        "selectors": selector_tables(wanted, params.rationale),
    }
    for name, content in files.items():
        write_json(layout.METRICS / f"{name}.json", content)
    write_plain_json(layout.METRICS / "roar.json", roar)
    write_records(layout.COMPARISONS, comparisons)
    write_curves(human, comparisons, roar)
    first_method = next((name for name in params.methods if name != "random"), "random")
    headline = params.evaluate.headline or first_method
    figures = summary(classifiers, roar, comparisons, measures["tables"], headline)
    write_plain_json(layout.METRICS / "summary.json", figures)


if __name__ == "__main__":
    run(stage)
