"""Measure accuracy under each condition, faithfulness, and agreement with the human rationales."""

from _stage import run

from absa.base.storage import read_json, write_json, write_plain_json
from absa.settings.params import Params
from absa.study import accuracy, layout, plan, results
from absa.study.controls import control_tables
from absa.study.extractor_scores import extractor_tables
from absa.study.measures import measure_tables
from absa.study.plausibility import compare_with_people
from absa.study.selector_table import selector_tables


def stage(params: Params) -> None:
    wanted = plan.Wanted.of(params)
    runs = plan.retrainings(params.retrain, params.seeds)
    sets = {name: layout.read_examples(name) for name in params.data.evaluation}
    classifiers = accuracy.classifier_table(params.classifiers, params.seeds, sets)
    roar = accuracy.roar_table(runs, sets, params.asw, params.selectors)
    compared = sets if "agreement" in params.evaluate.metrics else {}
    human, comparisons = compare_with_people(compared, wanted, params.rationale)
    files = {
        "data": read_json(layout.DATA_COUNTS),
        "classifiers": {"classifiers": classifiers},
        "controls": control_tables(runs, sets),
        "extractors": extractor_tables(
            plan.extracted_sets(wanted.scores(), params.asw), params.asw
        ),
        "measures": measure_tables(wanted, params.rationale, params.evaluate),
        "selectors": selector_tables(wanted, params.rationale),
    }
    for name, content in files.items():
        write_json(layout.METRICS / f"{name}.json", content)
    write_plain_json(layout.METRICS / "roar.json", roar)
    results.write_agreement(human, comparisons, params.rationale.length, params.asw)
    results.write_word_counts(comparisons, params.evaluate.top_words)
    results.write_curves(human, comparisons, roar)
    headline = params.evaluate.headline or min(params.methods, key=lambda name: name == "random")
    summary = results.summary(classifiers, roar, comparisons, files["measures"]["tables"], headline)
    write_plain_json(layout.METRICS / "summary.json", summary)


if __name__ == "__main__":
    run(stage)
