"""Measure accuracy under each condition, faithfulness, and agreement with the human rationales."""

from _stage import run

from absa.base.storage import read_json, write_json, write_plain_json
from absa.settings.data import TEST
from absa.study import layout, plan
from absa.study.evaluate import accuracy, files
from absa.study.evaluate.agreement import compare_with_people
from absa.study.evaluate.evaluator import beside_retraining, evaluator_labels
from absa.study.evaluate.extractors import extractor_tables
from absa.study.evaluate.measures import measure_tables
from absa.study.evaluate.retraining import control_tables
from absa.study.evaluate.selectors import selector_tables
from absa.study.params import Params


def stage(params: Params) -> None:
    wanted = plan.Plan.of(params)
    runs = plan.retrainings(params.retrain, params.seeds)
    sets = {name: layout.read_examples(name) for name in params.data.evaluation}
    classifiers = accuracy.classifier_table(params.classifiers, params.seeds, sets)
    test = sets.get(TEST, [])
    retrained = accuracy.answers_of(runs, accuracy.retrained_labels)
    roar = accuracy.condition_table(runs, retrained, test, params.asw, params.selectors)
    for name, own in plan.row_names(runs).items():
        roar[name]["masked"] = accuracy.masked_share(own, test)
        roar[name]["reused_rationales"] = any(each.explained_seed != each.seed for each in own)
    scored = plan.evaluator_runs(wanted, params.evaluate.evaluator, params.rationale.length)
    answers = accuracy.answers_of(scored, evaluator_labels)
    compared = sets if "agreement" in params.evaluate.metrics else {}
    human, comparisons = compare_with_people(compared, wanted, params.rationale)
    tables = {
        "data": read_json(layout.DATA_COUNTS),
        "classifiers": {"classifiers": classifiers},
        "controls": control_tables(runs, retrained, test),
        "evaluator": {
            "classifier": scored[0].classifier if scored else None,
            "rows": accuracy.condition_table(scored, answers, test, params.asw, params.selectors),
            "controls": control_tables(scored, answers, test),
            "retraining": beside_retraining(scored, runs, test),
        },
        "extractors": extractor_tables(
            plan.extracted_sets(wanted.scores(), params.asw), params.asw
        ),
        "measures": measure_tables(wanted, params.rationale, params.evaluate),
        "selectors": selector_tables(wanted, params.rationale),
    }
    for name, content in tables.items():
        write_json(layout.METRICS / f"{name}.json", content)
    write_plain_json(layout.METRICS / "roar.json", roar)
    files.write_agreement(human, comparisons, params.rationale.length, params.asw)
    files.write_word_counts(comparisons, params.evaluate.top_words)
    files.write_curves(human, comparisons, roar)
    headline = params.evaluate.headline or min(params.methods, key=lambda name: name == "random")
    summary = files.summary(classifiers, roar, comparisons, tables["measures"]["tables"], headline)
    write_plain_json(layout.METRICS / "summary.json", summary)


if __name__ == "__main__":
    run(stage)
