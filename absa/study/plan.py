"""What a study's settings ask for: which models are retrained, and which items explained."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Self

from absa.rationales.selector import SelectorSettings
from absa.settings.asw import AswSettings
from absa.settings.data import FITTING, TEST, TRAIN
from absa.settings.names import Condition, parse_condition, parse_method, with_controls
from absa.study.layout import gold_set
from absa.study.params import EvaluatorSettings, Params, RetrainBlock


class Retraining(NamedTuple):
    classifier: str
    seed: int
    condition: Condition
    # Whose scores choose the words.
    explained_seed: int
    keep_weights: bool

    @property
    def title(self) -> str:
        return f"{self.classifier}, seed {self.seed}, {self.condition.name}"


class ScoreFile(NamedTuple):
    """One file of saliency records."""

    classifier: str
    seed: int
    method: str
    examples: str

    @property
    def title(self) -> str:
        return f"{self.classifier}, seed {self.seed}, {self.method} on {self.examples}"


def retrainings(blocks: Sequence[RetrainBlock], seeds: Sequence[int]) -> list[Retraining]:
    """List each run once, even if two blocks ask for it."""
    weights_wanted: dict[tuple[str, int, Condition, int], bool] = {}
    for block in blocks:
        for seed, condition in product(
            block.seeds or seeds, map(parse_condition, block.conditions)
        ):
            explained = seeds[0] if block.reuse_rationales and condition.needs_scores else seed
            run = (block.classifier, seed, condition, explained)
            weights_wanted[run] = weights_wanted.get(run, False) or block.keep_weights
    return [Retraining(*run, keep) for run, keep in weights_wanted.items()]


def cross_validated(blocks: Sequence[RetrainBlock], seeds: Sequence[int]) -> dict[Retraining, int]:
    """Return the runs that are also tested on the training items, with their number of folds."""
    return {
        run._replace(keep_weights=False): block.folds
        for block in blocks
        if block.folds
        for run in retrainings([block], seeds)
    }


def is_plain(run: Retraining, seeds: Sequence[int]) -> bool:
    """Tell whether it is one training, on masks from the mask-derive stage."""
    return not is_own_model(run, seeds) and run.condition.action != "recursive"


def is_own_model(run: Retraining, seeds: Sequence[int]) -> bool:
    """Tell whether the run is the model that was explained, which `full` then describes."""
    return run.condition.name == "full" and run.seed in seeds


def recursions(runs: Iterable[Retraining]) -> list[list[Retraining]]:
    """Put the recursive runs in chains, each from its shortest length to its longest."""
    chains: dict[tuple[str, int, str | None], list[Retraining]] = {}
    for run in sorted(runs, key=lambda run: run.condition.thousandths or 0):
        if run.condition.action == "recursive":
            chains.setdefault((run.classifier, run.seed, run.condition.method), []).append(run)
    return list(chains.values())


def masked_at_once(runs: Sequence[Retraining]) -> list[Retraining]:
    """Return all runs but the later ones of a recursion, whose masks wait for the one before."""
    later = [run for chain in recursions(runs) for run in chain[1:]]
    return [run for run in runs if run not in later]


@dataclass(frozen=True)
class Plan:
    """The files of scores and of rationales that a study needs."""

    classifiers: Collection[str]
    seeds: Sequence[int]
    methods: Sequence[str]
    evaluation_sets: Collection[str]
    blocks: Sequence[RetrainBlock]
    selectors: Mapping[str, SelectorSettings]

    @classmethod
    def of(cls, params: Params) -> Self:
        return cls(
            params.classifiers,
            params.seeds,
            with_controls(params.methods),
            params.data.evaluation,
            params.retrain,
            params.selectors,
        )

    def evaluated(self) -> list[ScoreFile]:
        names = product(self.classifiers, self.seeds, self.methods, self.evaluation_sets)
        return [ScoreFile(*each) for each in names]

    def scores(self) -> list[ScoreFile]:
        """Evaluation sets get every method; training items only what a later stage needs."""
        wanted = self.evaluated()
        for classifier, _, condition, seed, _ in retrainings(self.blocks, self.seeds):
            if condition.method and condition.needs_scores:
                wanted += [ScoreFile(classifier, seed, condition.method, n) for n in (TRAIN, TEST)]
        return list(dict.fromkeys([*wanted, *self.selections()]))

    def selections(self) -> dict[ScoreFile, list[str]]:
        """Selectors are compared on the first seed, and serve other seeds' conditions."""
        sets = [*self.evaluation_sets]
        if any(selector.supervised for selector in self.selectors.values()):
            sets.append(FITTING)
        asked = list(product(self.classifiers, self.seeds[:1], self.methods, sets, self.selectors))
        for classifier, _, condition, seed, _ in retrainings(self.blocks, self.seeds):
            if condition.method and (name := condition.selector):
                sets = [TRAIN, TEST, FITTING] if self.selectors[name].supervised else [TRAIN, TEST]
                asked += [(classifier, seed, condition.method, each, name) for each in sets]
        selections: dict[ScoreFile, list[str]] = {}
        for classifier, seed, method, examples, name in dict.fromkeys(asked):
            selections.setdefault(ScoreFile(classifier, seed, method, examples), []).append(name)
        return selections


def evaluator_runs(
    wanted: Plan, settings: EvaluatorSettings | None, length: float
) -> list[Retraining]:
    """List every method at each length, and what else is retrained with words kept or dropped."""
    if settings is None:
        return []
    name = settings.classifier or next(iter(wanted.classifiers))
    choices = product(settings.lengths or [length], wanted.methods, ("keep", "drop"))
    conditions = ["full", "none", *(f"{side}-{method}-{n:g}" for n, method, side in choices)]
    retrained = [
        run._replace(keep_weights=False)
        for run in retrainings(wanted.blocks, wanted.seeds)
        if run.classifier == name and run.seed in wanted.seeds and run.explained_seed == run.seed
        if run.condition.action in ("keep", "drop")
    ]
    own = retrainings([RetrainBlock(classifier=name, conditions=conditions)], wanted.seeds)
    return list(dict.fromkeys([*own, *retrained]))


def base_scores(wanted: Iterable[ScoreFile]) -> list[ScoreFile]:
    """Return what the saliency stage computes: each method without its aggregation."""
    return list(dict.fromkeys(s._replace(method=parse_method(s.method).base) for s in wanted))


def aggregated_scores(wanted: Iterable[ScoreFile]) -> dict[ScoreFile, str]:
    """List the files that aggregation writes, each with the name after its `+asw.`, if any."""
    asked = {scores: parse_method(scores.method).extractor for scores in wanted}
    return {scores: name for scores, name in asked.items() if name is not None}


def extracted_sets(wanted: Iterable[ScoreFile], asw: AswSettings) -> dict[str, dict[str, set[str]]]:
    """Return the sets of each extractor that is used, and which `groups` are wanted of each."""
    sets: dict[str, dict[str, set[str]]] = {
        name: {gold_set(each): {"all"} for each in asw.gold} for name in asw.extractors
    }
    for scores, asked in aggregated_scores(wanted).items():
        groups = sets[asw.extractor_name(asked)].setdefault(scores.examples, {"all"})
        groups.add(asw.aggregation_of(asked).groups)
    return {name: dict(sorted(each.items())) for name, each in sets.items() if each}


def is_supervised(method: str | None, asw: AswSettings) -> bool:
    """Tell whether a method has learnt from the study's own human rationales."""
    extractor = parse_method(method).extractor if method else None
    return extractor is not None and asw.supervised(extractor)


def row_names(runs: Sequence[Retraining]) -> dict[str, list[Retraining]]:
    """Conditions go by their own name for the first classifier, and as CLASSIFIER/name after."""
    rows: dict[str, list[Retraining]] = {}
    for run in runs:
        prefix = "" if run.classifier == runs[0].classifier else f"{run.classifier}/"
        rows.setdefault(prefix + run.condition.name, []).append(run)
    return rows
