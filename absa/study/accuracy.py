"""The accuracy of a study's classifiers and of the retrained ones: Table 1 of the paper."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from absa.base.storage import read_json, read_records
from absa.metrics.statistics import over_runs
from absa.records import Example, Prediction
from absa.settings.asw import AswSettings
from absa.settings.data import TEST
from absa.study import layout
from absa.study.plan import Retraining, is_supervised
from absa.study.trained import history_file, predictions_file


def classifier_table(
    classifiers: Iterable[str], seeds: Sequence[int], sets: Mapping[str, Sequence[Example]]
) -> dict[str, Any]:
    labelled = {name: each for name, each in sets.items() if any(e.label for e in each)}
    table = {}
    for classifier in classifiers:
        folders = [layout.model_folder(classifier, seed) for seed in seeds]
        table[classifier] = {
            "accuracy": {
                name: over_runs([_accuracy(folder, name, each) for folder in folders])
                for name, each in labelled.items()
            },
            "training": {
                str(seed): _history(folder) for seed, folder in zip(seeds, folders, strict=True)
            },
        }
    return table


def roar_table(
    runs: Sequence[Retraining], sets: Mapping[str, Sequence[Example]], asw: AswSettings
) -> dict[str, Any]:
    """Conditions go by their own name for the first classifier, and as CLASSIFIER/name after."""
    rows = defaultdict(list)
    for run in runs:
        prefix = "" if run.classifier == runs[0].classifier else f"{run.classifier}/"
        rows[prefix + run.condition.name].append(run)
    table = {}
    for name, row in rows.items():
        folders = [layout.retrained_folder(r.classifier, r.seed, r.condition.name) for r in row]
        table[name] = over_runs([_accuracy(folder, TEST, sets[TEST]) for folder in folders])
        table[name]["seeds"] = [run.seed for run in row]
        table[name]["supervised"] = is_supervised(row[0].condition.method, asw)
    return table


def _accuracy(trained: Path, name: str, examples: Sequence[Example]) -> float:
    answers = read_records(predictions_file(trained, name), Prediction)
    predicted = {answer.id: answer.label for answer in answers}
    right = [predicted[example.id] == example.label for example in examples if example.label]
    return 100 * sum(right) / len(right)


def _history(trained: Path) -> dict[str, Any]:
    history = read_json(history_file(trained))
    return history | {"dev_scores": [round(score, 2) for score in history["dev_scores"]]}
