"""Measure the accuracy of a study's classifiers, its retrained models and its evaluator."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from pandas import DataFrame
from sklearn.metrics import f1_score

from absa.base.storage import read_json, read_records
from absa.evaluation.frame import long_frame, row
from absa.evaluation.statistics import over_runs, rank_correlation
from absa.evaluation.verdicts import verdict
from absa.rationales.selector import SelectorSettings
from absa.records import Example, Prediction
from absa.settings.asw import AswSettings
from absa.settings.data import TEST, TRAIN
from absa.settings.names import Condition
from absa.study import layout
from absa.study.evaluate.controls import compare_accuracy, control_tables
from absa.study.plan import Retraining, is_supervised, row_names

# For each row of a table and each of its seeds, the label given to each example.
_Answers = Mapping[str, Mapping[int, Sequence[str]]]


def classifier_table(
    classifiers: Iterable[str], seeds: Sequence[int], sets: Mapping[str, Sequence[Example]]
) -> dict[str, Any]:
    """Return each classifier's accuracy on every labelled set, and how its training went."""
    table: dict[str, Any] = {}
    for name in classifiers:
        folders = {seed: layout.model_folder(name, seed) for seed in seeds}
        accuracy = {}
        for key, examples in sets.items():
            if any(example.label for example in examples):
                answers = {seed: _labels(folder, key) for seed, folder in folders.items()}
                accuracy[key] = accuracy_rows({name: answers}, examples)[name]
        training = {str(seed): _history(folder) for seed, folder in folders.items()}
        table[name] = {"accuracy": accuracy, "training": training}
        if layout.predictions_file(folders[seeds[0]], TRAIN).exists():
            table[name]["training_accuracy"] = over_runs([*map(_on_train, folders.values())])
    return table


def retraining_tables(
    runs: Sequence[Retraining],
    test: Sequence[Example],
    asw: AswSettings,
    selectors: Mapping[str, SelectorSettings],
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the accuracy after retraining under each condition, and its gaps from the controls."""
    answers = _answers(runs, _retrained_labels)
    table = accuracy_rows(answers, test)
    for name, own in row_names(runs).items():
        table[name]["supervised"] = _is_supervised(own[0].condition, asw, selectors)
        table[name]["masked"] = _masked_share(own, test)
        table[name]["reused_rationales"] = any(run.explained_seed != run.seed for run in own)
    return table, control_tables(runs, _frame(answers, test))


def other_samples(
    runs: Sequence[Retraining], folded: Sequence[Retraining], test: Sequence[Example]
) -> dict[str, Any]:
    """Compare the conditions again: on mixed sentences, and on all items by cross-validation."""
    frame = _frame(_answers(runs, _retrained_labels), test)
    samples = {"mixed": _on_mixed(frame, test)}
    if folded:
        every_item = [*layout.read_examples(TRAIN), *test]
        # Under the names that they have among all the runs.
        answers = {
            name: {run.seed: _retrained_labels(run, TRAIN) + _retrained_labels(run) for run in own}
            for name, among in row_names(runs).items()
            if (own := [run for run in among if run._replace(keep_weights=False) in folded])
        }
        frame = _frame(answers, every_item)
        samples |= {"folds": frame, "folds-mixed": _on_mixed(frame, every_item)}
    tables = {}
    for name, rows in samples.items():
        if not rows.empty:
            found = compare_accuracy(rows, {})
            means = {condition: mean.rounded() for condition, mean in found.means.items()}
            tables[name] = {
                "items": found.examples,
                "accuracy": means,
                **control_tables(runs, rows),
            }
    return tables


def evaluator_table(
    runs: Sequence[Retraining],
    retrained: Sequence[Retraining],
    test: Sequence[Example],
    asw: AswSettings,
    selectors: Mapping[str, SelectorSettings],
) -> dict[str, Any]:
    """Return the same for the evaluator, with its differences from retraining."""
    answers = _answers(runs, _evaluator_labels)
    table = accuracy_rows(answers, test)
    for name, own in row_names(runs).items():
        table[name]["supervised"] = _is_supervised(own[0].condition, asw, selectors)
    known = {run._replace(keep_weights=False) for run in retrained}
    shared = [run for run in runs if run in known]
    return {
        "classifier": runs[0].classifier if runs else None,
        "rows": table,
        "controls": control_tables(runs, _frame(answers, test)),
        "retraining": _beside_retraining(shared, test) if shared else None,
    }


def _beside_retraining(runs: Sequence[Retraining], test: Sequence[Example]) -> dict[str, Any]:
    own = _answers(runs, _evaluator_labels)
    # No condition's name has a space.
    others = {f"retrained {n}": each for n, each in _answers(runs, _retrained_labels).items()}
    contrasts = {name: {name: 1, f"retrained {name}": -1} for name in own}
    found = compare_accuracy(_frame({**own, **others}, test), contrasts)
    evaluated, retrained = ([found.means[name].mean for name in side] for side in (own, others))
    return {
        "mean_gap": round(float(np.abs(np.subtract(evaluated, retrained)).mean()), 2),
        "spearman": rank_correlation(evaluated, retrained),
        "rows": {
            name: {
                "retrained": round(found.means[f"retrained {name}"].mean, 2),
                "points": gap.estimate.rounded(),
                "seeds": gap.seeds,
                "verdict": verdict(gap, 0, "retrained"),
            }
            for name, gap in found.differences.items()
        },
    }


def _answers(runs: Sequence[Retraining], labels: Callable[[Retraining], list[str]]) -> _Answers:
    return {name: {run.seed: labels(run) for run in own} for name, own in row_names(runs).items()}


def _retrained_labels(run: Retraining, examples: str = TEST) -> list[str]:
    return _labels(layout.retrained_folder(run.classifier, run.seed, run.condition.name), examples)


def _evaluator_labels(run: Retraining) -> list[str]:
    file = layout.evaluator_labels_file(run.classifier, run.seed, run.condition.name)
    return list(read_json(file)["labels"])


def _is_supervised(
    condition: Condition, asw: AswSettings, selectors: Mapping[str, SelectorSettings]
) -> bool:
    fitted = condition.selector is not None and selectors[condition.selector].supervised
    return fitted or is_supervised(condition.method, asw)


def _masked_share(runs: Sequence[Retraining], test: Sequence[Example]) -> float:
    """Return the percentage of test words that are hidden. Rounding moves it off the length."""
    shown = []
    for classifier, seed, condition, *_ in runs:
        file = layout.masks_file(classifier, seed, condition.name)
        kept = layout.read_words(
            file if file.exists() else layout.later_masks_file(classifier, seed, condition.name)
        )
        shown.append(sum(len(kept[example.id]) for example in test))
    return round(100 - 100 * fmean(shown) / sum(len(example.words) for example in test), 2)


def _frame(answers: _Answers, examples: Sequence[Example]) -> DataFrame:
    return long_frame(
        row(name, seed, "accuracy", example, 100 if label == example.label else 0)
        for name, by_seed in answers.items()
        for seed, labels in by_seed.items()
        for example, label in zip(examples, labels, strict=True)
        if example.label
    )


def accuracy_rows(answers: _Answers, examples: Sequence[Example]) -> dict[str, Any]:
    """Return each row's accuracy over its seeds: in all, by label, by domain and by aspect."""
    frame = _frame(answers, examples)
    if frame.empty:
        return {}
    table = {}
    for name, whole in compare_accuracy(frame, {}).means.items():
        runs = frame[frame["method"] == name].groupby("seed", sort=False)["value"].mean()
        seeds = runs.index.tolist()
        table[name] = over_runs(runs.tolist()) | {"seeds": seeds, "interval": whole.rounded()[1:]}
    for field in ("label", "domain"):
        groups = frame["example"].map({each.id: getattr(each, field) for each in examples})
        parts = {group: compare_accuracy(rows, {}).means for group, rows in frame.groupby(groups)}
        for name, cell in table.items():
            cell[f"by_{field}"] = {group: means[name].rounded() for group, means in parts.items()}
    for name, cell in table.items():
        cell["macro_f1"] = over_runs([_macro_f1(each, examples) for each in answers[name].values()])
        if any(example.original for example in examples):
            robust = [_right_with_copies(each, examples) for each in answers[name].values()]
            cell["with_copies"] = over_runs(robust)
            originals = frame[frame["example"].isin({e.id for e in examples if not e.original})]
            cell["on_originals"] = compare_accuracy(originals, {}).means[name].rounded()
    if mixed := _mixed_sentences(examples):
        items = sum(map(len, mixed))
        commonest = sum(max(Counter(e.label for e in opinions).values()) for opinions in mixed)
        blind = round(100 * commonest / items, 2)
        for name, mean in compare_accuracy(_on_mixed(frame, examples), {}).means.items():
            table[name]["mixed"] = {"items": items, "accuracy": mean.rounded(), "blind": blind}
    return table


def _macro_f1(labels: Sequence[str], examples: Sequence[Example]) -> float:
    """Return the mean F1 of the labels that some example has."""
    pairs = [(e.label, label) for e, label in zip(examples, labels, strict=True) if e.label]
    gold, given = zip(*pairs, strict=True)
    return 100 * float(f1_score(gold, given, labels=sorted(set(gold)), average="macro"))


def _right_with_copies(labels: Sequence[str], examples: Sequence[Example]) -> float:
    """Return the share of originals that are right with all their copies, which is ARTS's ARS."""
    right: dict[str, bool] = {}
    for example, label in zip(examples, labels, strict=True):
        if example.label:
            original = example.original or example.id
            right[original] = right.get(original, True) and label == example.label
    return 100 * fmean(right.values())


def _mixed_sentences(examples: Sequence[Example]) -> list[list[Example]]:
    """Return the opinions of each text whose aspects differ in their labels."""
    by_sentence: dict[tuple[str, str], list[Example]] = {}
    for example in examples:
        if example.label and example.aspect:
            by_sentence.setdefault((example.sentence, example.text), []).append(example)
    return [each for each in by_sentence.values() if len({e.label for e in each}) > 1]


def _on_mixed(frame: DataFrame, examples: Sequence[Example]) -> DataFrame:
    ids = {opinion.id for opinions in _mixed_sentences(examples) for opinion in opinions}
    return frame[frame["example"].isin(ids)]


def _labels(trained: Path, examples: str) -> list[str]:
    answers = read_records(layout.predictions_file(trained, examples), Prediction)
    return [answer.label for answer in answers]


def _on_train(trained: Path) -> float:
    gold = {example.id: example.label for example in layout.read_examples(TRAIN)}
    answers = read_records(layout.predictions_file(trained, TRAIN), Prediction)
    return 100 * fmean(answer.label == gold[answer.id] for answer in answers)


def _history(trained: Path) -> dict[str, Any]:
    history = read_json(layout.history_file(trained))
    return history | {
        "dev_scores": [round(score, 2) for score in history["dev_scores"]],
        "examples_cut": len(read_json(layout.cut_texts_file(trained))["seen"]),
    }
