"""The accuracy of a study's classifiers and of the retrained ones: Table 1 of the paper."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from absa.base.storage import read_json, read_records
from absa.evaluation.statistics import over_runs
from absa.rationales.selector import SelectorSettings
from absa.records import Example, Prediction
from absa.settings.asw import AswSettings
from absa.settings.data import TEST
from absa.study import layout
from absa.study.layout import history_file, predictions_file
from absa.study.plan import Retraining, is_supervised, row_names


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
    runs: Sequence[Retraining],
    sets: Mapping[str, Sequence[Example]],
    asw: AswSettings,
    selectors: Mapping[str, SelectorSettings],
) -> dict[str, Any]:
    table = {}
    for name, row in row_names(runs).items():
        folders = [layout.retrained_folder(r.classifier, r.seed, r.condition.name) for r in row]
        table[name] = over_runs([_accuracy(folder, TEST, sets[TEST]) for folder in folders])
        table[name]["seeds"] = [run.seed for run in row]
        condition = row[0].condition
        fitted = condition.selector is not None and selectors[condition.selector].supervised
        table[name]["supervised"] = fitted or is_supervised(condition.method, asw)
    return table


def right_answers(trained: Path, name: str, examples: Sequence[Example]) -> list[bool]:
    """For each labelled example."""
    answers = read_records(predictions_file(trained, name), Prediction)
    predicted = {answer.id: answer.label for answer in answers}
    return [predicted[example.id] == example.label for example in examples if example.label]


def _accuracy(trained: Path, name: str, examples: Sequence[Example]) -> float:
    right = right_answers(trained, name, examples)
    return 100 * sum(right) / len(right)


def _history(trained: Path) -> dict[str, Any]:
    history = read_json(history_file(trained))
    return history | {"dev_scores": [round(score, 2) for score in history["dev_scores"]]}
