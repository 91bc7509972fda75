"""Read a study's files into sets of examples, and count all that happened to them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from absa.base.errors import AbsaError, suggest
from absa.base.terminal import say
from absa.data.downloads import public_file
from absa.data.function_words import closed_class_words, treebank_words
from absa.data.labels import label_key
from absa.data.readers import read_file
from absa.data.reading import ReadOptions
from absa.data.splits import dev_ids, sample
from absa.data.words import by_text, text_key
from absa.records import Example
from absa.settings.data import PUBLIC, TEST, TRAIN, Dataset, DataSettings
from absa.study.layout import CORPUS
from absa.study.plan import Retraining

_FEWEST_TO_FIT = 10


@dataclass
class PreparedSet:
    examples: list[Example]
    sources: dict[str, dict[str, int]]
    left_out: Counter[str]
    # Training examples whose sentence is also in an evaluation set, whether kept or not.
    overlapping: int = 0

    def leave_out(self, reason: str, unwanted: Callable[[Example], bool]) -> None:
        kept = [example for example in self.examples if not unwanted(example)]
        if len(kept) < len(self.examples):
            self.left_out[reason] += len(self.examples) - len(kept)
        self.examples = kept

    def limit(self, name: str, dataset: Dataset) -> None:
        if self.examples:
            # A perturbed copy goes where its original does, so that no pair is broken.
            present = {example.id for example in self.examples}
            originals = [example for example in self.examples if example.original not in present]
            chosen = {e.id for e in sample(originals, dataset.limit, balanced=dataset.balanced)}
            self.leave_out("not_sampled", lambda e: chosen.isdisjoint({e.id, e.original}))
        if not self.examples:
            reasons = ", ".join(f"{why}: {count}" for why, count in self.left_out.items())
            raise AbsaError(f"no example of the set '{name}' is left ({reasons}).")

    def counts(self) -> dict[str, Any]:
        labels = Counter(example.label for example in self.examples if example.label)
        marked = [example for example in self.examples if example.rationales]
        lengths = [100 * fmean(map(len, e.rationales)) / len(e.words) for e in marked]
        ids = {example.id for example in self.examples}
        return {
            "opinions": len(self.examples),
            "sentences": len({example.sentence for example in self.examples}),
            "with_rationale": len(marked),
            "pairs": sum(example.original in ids for example in self.examples),
            "words": _mean([len(example.words) for example in self.examples]),
            "rationale_length": _mean(lengths),
            "rationale_sets": _mean([len(example.rationales) for example in marked]),
            "labels": dict(sorted(labels.items())),
            "majority": round(100 * max(labels.values(), default=0) / (labels.total() or 1), 2),
            "also_in_evaluation": self.overlapping,
            "left_out": dict(self.left_out),
            "sources": self.sources,
        }


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 2) if values else None


def locate(name: str) -> Path:
    return public_file(name.removeprefix(PUBLIC)) if name.startswith(PUBLIC) else CORPUS / name


def read_dataset(name: str, dataset: Dataset) -> PreparedSet:
    """Read a set's files. Each id gets the set's and the file's name, to be unique in a study."""
    prepared = PreparedSet([], {}, Counter())
    for source in dataset.sources:
        file = source.file.removeprefix(PUBLIC)
        if file in prepared.sources:
            raise AbsaError(f"the set '{name}' lists {source.file} twice.")
        options = ReadOptions(**source.model_dump(exclude={"file", "rationales", "aspect"}))
        reading = read_file(locate(source.file), options, [locate(r) for r in source.rationales])
        for warning in reading.warnings:
            say(f"{source.file}: {warning}.")
        prepared.sources[file] = dict(sorted(reading.counts.items()))
        prepared.examples += [
            replace(
                e,
                id=f"{name}/{file}/{e.id}",
                sentence=f"{name}/{file}/{e.sentence}",
                original=f"{name}/{file}/{e.original}" if e.original else None,
                aspect=e.aspect or source.aspect,
            )
            for e in reading.examples
        ]
    return prepared


def prepare_sets(data: DataSettings) -> dict[str, PreparedSet]:
    sets: dict[str, PreparedSet] = {}
    for name, dataset in {**data.evaluation, TRAIN: data.train}.items():
        if dataset is None:
            sets[name] = PreparedSet([], {}, Counter())
            continue
        prepared = read_dataset(name, dataset)
        prepared.examples = _spelt_as(prepared.examples, [*data.labels, *data.skip_labels])
        prepared.leave_out("skipped_label", lambda example: example.label in data.skip_labels)
        required = name in (TRAIN, TEST) and data.train is not None
        _check_labels(prepared.examples, data.labels, required=required)
        if data.require_rationales:
            prepared.leave_out("no_rationale", lambda example: not example.rationales)
        if name == TRAIN:
            _handle_overlap(prepared, sets.values(), remove=data.overlap == "remove")
        prepared.limit(name, dataset)
        sets[name] = prepared
    return {TRAIN: sets.pop(TRAIN), **sets}


def prepare_apart(name: str, dataset: Dataset, others: Iterable[PreparedSet]) -> PreparedSet:
    """Prepare a set for an extractor, leaving out every sentence of the other sets."""
    prepared = read_dataset(name, dataset)
    _handle_overlap(prepared, others, remove=True)
    prepared.limit(name, dataset)
    return prepared


def fitting_set(train: Sequence[Example], limit: int, learners: Sequence[str]) -> list[Example]:
    """Return the training examples that selectors are fitted and cross-validated on."""
    marked = [example for example in train if example.rationales]
    fitting = sample(marked, limit, balanced=False)
    if learners and len(by_text(fitting)) < _FEWEST_TO_FIT:
        raise AbsaError(
            f"selectors.{learners[0]} learns from the training set's rationales. That takes "
            f"{_FEWEST_TO_FIT} sentences within data.fitting_limit, and there are "
            f"{len(by_text(fitting))}. Add some, or give the selector a value."
        )
    return fitting


def dev_split(train: Sequence[Example], share: float, seed: int) -> list[str]:
    dev = dev_ids(train, share, seed)
    if not 0 < len(dev) < len(train):
        raise AbsaError(
            f"{len(train)} training examples cannot be split with data.dev_share {share}. "
            "Add examples, or change the share."
        )
    return dev


def function_words(data: DataSettings, sets: Iterable[PreparedSet]) -> list[str]:
    if data.function_word_treebanks:
        return sorted(treebank_words([locate(name) for name in data.function_word_treebanks]))
    vocabulary = {word.lower() for each in sets for e in each.examples for word in e.words}
    return sorted(closed_class_words(vocabulary))


def check_human_conditions(runs: Iterable[Retraining], sets: Mapping[str, PreparedSet]) -> None:
    """Refuse to retrain on human rationales if an example has none.

    Whether an example has one depends on its label, so a missing one would leak the label.
    """
    condition = next((run.condition.name for run in runs if run.condition.human), None)
    if condition is None:
        return
    for name in (TRAIN, TEST):
        missing = [example.id for example in sets[name].examples if not example.rationales]
        if missing:
            raise AbsaError(
                f"'{condition}' needs a rationale for every example, and {len(missing)} have none, "
                f"such as {missing[0]}. Set data.require_rationales: true to leave them out."
            )


def _spelt_as(examples: Iterable[Example], labels: Iterable[str]) -> list[Example]:
    """Spell each example's label as the study's settings do. The readers give only its key."""
    spelling = {label_key(label): label for label in labels}
    return [replace(e, label=spelling.get(e.label or "", e.label)) for e in examples]


def _check_labels(examples: Iterable[Example], labels: Collection[str], *, required: bool) -> None:
    for example in examples:
        if example.label is None and required:
            raise AbsaError(f"{example.id} has no label. Give it one of: {', '.join(labels)}.")
        if example.label is not None and example.label not in labels:
            raise AbsaError(
                f"{example.id}: the label '{example.label}' is not in data.labels. "
                f"{suggest(example.label, labels)} To leave it out, list it in data.skip_labels."
            )


def _handle_overlap(train: PreparedSet, others: Iterable[PreparedSet], *, remove: bool) -> None:
    held_out = by_text(example for each in others for example in each.examples)
    train.overlapping = sum(text_key(example.text) in held_out for example in train.examples)
    if remove:
        train.leave_out("also_in_evaluation", lambda example: text_key(example.text) in held_out)
