"""What a study's settings ask for: which models are retrained, and which items explained."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from absa.settings.asw import AswSettings
from absa.settings.data import TEST, TRAIN
from absa.settings.names import Condition, parse_condition, parse_method
from absa.settings.params import RetrainBlock


class Retraining(NamedTuple):
    classifier: str
    seed: int
    condition: Condition
    keep_weights: bool


class Scores(NamedTuple):
    """One file of saliency records."""

    classifier: str
    seed: int
    method: str
    examples: str

    @property
    def title(self) -> str:
        return f"{self.classifier}, seed {self.seed}, {self.method} on {self.examples}"


def retrainings(blocks: Sequence[RetrainBlock], seeds: Sequence[int]) -> list[Retraining]:
    """Each run once, even if two blocks ask for it."""
    weights_wanted: dict[tuple[str, int, str], bool] = {}
    for block in blocks:
        for run in product([block.classifier], block.seeds or seeds, block.conditions):
            weights_wanted[run] = weights_wanted.get(run, False) or block.keep_weights
    return [
        Retraining(classifier, seed, parse_condition(condition), keep)
        for (classifier, seed, condition), keep in weights_wanted.items()
    ]


def is_own_model(run: Retraining, seeds: Sequence[int]) -> bool:
    """`full` is the model that was explained, so that the table describes that very model."""
    return run.condition.name == "full" and run.seed in seeds


def wanted_scores(
    classifiers: Iterable[str],
    seeds: Sequence[int],
    methods: Sequence[str],
    evaluation_sets: Iterable[str],
    blocks: Sequence[RetrainBlock],
) -> list[Scores]:
    """Evaluation sets get every method; training items only those that a condition needs."""
    wanted = [Scores(*each) for each in product(classifiers, seeds, methods, evaluation_sets)]
    for classifier, seed, condition, _ in retrainings(blocks, seeds):
        if condition.method and condition.needs_scores:
            wanted += [Scores(classifier, seed, condition.method, name) for name in (TRAIN, TEST)]
    return list(dict.fromkeys(wanted))


def base_scores(wanted: Iterable[Scores]) -> list[Scores]:
    """What the saliency stage computes: each method without its aggregation."""
    return list(dict.fromkeys(s._replace(method=parse_method(s.method).base) for s in wanted))


def aggregated_scores(wanted: Iterable[Scores], asw: AswSettings) -> dict[Scores, str]:
    """The files that aggregation writes, each with the name of its extractor."""
    asked = {scores: parse_method(scores.method).extractor for scores in wanted}
    return {scores: asw.extractor_name(name) for scores, name in asked.items() if name is not None}


def extracted_sets(wanted: Iterable[Scores], asw: AswSettings) -> dict[str, list[str]]:
    """For each extractor that is used, the sets in which it must find groups."""
    sets: dict[str, set[str]] = {}
    for scores, extractor in aggregated_scores(wanted, asw).items():
        sets.setdefault(extractor, set()).add(scores.examples)
    return {extractor: sorted(names) for extractor, names in sets.items()}


def is_supervised(method: str | None, asw: AswSettings) -> bool:
    """Whether a method has learnt from the study's own human rationales."""
    extractor = parse_method(method).extractor if method else None
    return extractor is not None and asw.supervised(extractor)
