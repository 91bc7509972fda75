"""Compare each method's rationales with the human ones, over a study's seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from absa.base.terminal import say
from absa.evaluation.agreement import Agreement, length_histogram, span_shares, word_buckets
from absa.evaluation.case import Context
from absa.evaluation.compare import compare
from absa.evaluation.frame import ProbedText, choice_rows, long_frame
from absa.evaluation.measures.plausibility import WEIGHTED_F
from absa.evaluation.statistics import over_runs
from absa.records import Example, Indices
from absa.settings.data import TRAIN
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.evaluate.measures import context_of, read_seeds
from absa.study.params import EvaluateSettings
from absa.study.plan import Plan, ScoreFile

_GAINS = {
    "best_less_select_all": {"best_f": 1, "select_all": -1},
    "oracle_less_best": {"oracle_f": 1, "best_f": -1},
}


@dataclass(frozen=True)
class MethodAgreement:
    """This holds the agreement of one method of one classifier on one evaluation set."""

    set: str
    classifier: str
    method: str
    figures: dict[str, Any]
    # Weighted F in percent: for each seed, at each thousandth of length.
    curves: list[list[float]]
    # Bucket -> word -> mean count a seed, the most frequent first.
    words: dict[str, dict[str, float]]
    # The sets whose words were counted.
    words_from: list[str]

    @property
    def names(self) -> dict[str, str]:
        return {"set": self.set, "classifier": self.classifier, "method": self.method}


def compare_with_people(
    sets: Mapping[str, Sequence[Example]], plan: Plan, settings: RationaleSettings
) -> tuple[dict[str, Any], list[MethodAgreement]]:
    """Describe each set's human rationales, and compare each method with them."""
    every_set = {TRAIN: layout.read_examples(TRAIN), **sets}
    marked = {name: [e for e in examples if e.rationales] for name, examples in every_set.items()}
    human = {}
    for name in sets:
        if marked[name]:
            human[name] = _describe(marked[name])
        else:
            say(f"Agreement is left out for '{name}': it has no human rationales.")
    return human, [
        _compare(*names, marked, plan, settings)
        for names in product(human, plan.classifiers, plan.methods)
    ]


def _describe(examples: Sequence[Example]) -> dict[str, Any]:
    everything = [tuple(range(len(example.words))) for example in examples]
    agreement = Agreement(examples, everything, layout.read_function_words())
    domains = sorted({example.domain or "all" for example in examples})
    return {
        "items": len(examples),
        "select_all": round(100 * float(agreement.at_sizes(list(map(len, everything)))), 2),
        "spans": span_shares([example.human for example in examples]),
        "length_histogram": {
            domain: length_histogram(e for e in examples if (e.domain or "all") == domain)
            for domain in domains
        },
    }


def _compare(
    name: str,
    classifier: str,
    method: str,
    marked: Mapping[str, Sequence[Example]],
    plan: Plan,
    settings: RationaleSettings,
) -> MethodAgreement:
    context = context_of(classifier, settings, EvaluateSettings())
    texts = read_seeds(classifier, plan.seeds, method, name, marked[name], settings)
    figures, curves = _weighted_f(texts, context, settings)
    chosen = _chosen(texts, settings.length)
    figures["spans"] = span_shares([rationale for _, rationale in chosen])
    words_from = [name]
    # The paper counts training items too. They have scores only if a condition used them.
    if {ScoreFile(classifier, seed, method, TRAIN) for seed in plan.seeds} <= set(plan.scores()):
        words_from = [TRAIN, name]
        training = read_seeds(classifier, plan.seeds, method, TRAIN, marked[TRAIN], settings)
        chosen += _chosen(training, settings.length)
    words = {
        bucket: {word: round(count / len(plan.seeds), 2) for word, count in counts.most_common()}
        for bucket, counts in word_buckets(chosen).items()
    }
    return MethodAgreement(name, classifier, method, figures, curves, words, words_from)


def _weighted_f(
    by_seed: Mapping[int, Sequence[ProbedText]], context: Context, settings: RationaleSettings
) -> tuple[dict[str, Any], list[list[float]]]:
    """Return weighted F at the study's length, the best one and the oracle's, and the curves."""
    runs = {seed: agreement_of(texts, context) for seed, texts in by_seed.items()}
    curves = 100 * np.array([run.curve(settings.rounding) for run in runs.values()])
    best_length = int(curves.mean(axis=0).argmax()) / 10
    rows = []
    for seed, texts in by_seed.items():
        choices = hindsight_choices(texts, runs[seed], best_length)
        choices["f"] = [text.ranked.at_length(settings.length) for text in texts]
        choices["select_all"] = [tuple(range(len(text.ranked.example.words))) for text in texts]
        rows += choice_rows(texts, choices, {"f": WEIGHTED_F}, context, seed)
    frame = long_frame(rows)
    [found] = compare(frame, _GAINS, bounds={"f": WEIGHTED_F.bounds})
    means = frame.groupby(["method", "seed"], sort=False)["value"].mean()
    figures: dict[str, Any] = {"best_length": best_length}
    for name in ("f", "best_f", "oracle_f"):
        interval = found.means[name].rounded()[1:]
        figures[name] = over_runs(means[name].tolist()) | {"interval": interval}
    for name, gain in found.differences.items():
        figures[name] = gain.estimate.rounded()
    return figures, curves.round(2).tolist()


def agreement_of(texts: Sequence[ProbedText], context: Context) -> Agreement:
    examples = [text.ranked.example for text in texts]
    return Agreement(examples, [text.ranked.order for text in texts], context.function_words)


def hindsight_choices(
    texts: Sequence[ProbedText], agreement: Agreement, best_length: float
) -> dict[str, list[Indices]]:
    """Return the two choices of rationales whose lengths come from the human rationales."""
    sizes = zip(texts, agreement.oracle_sizes(), strict=True)
    return {
        "best_f": [text.ranked.at_length(best_length) for text in texts],
        "oracle_f": [text.ranked.top(size) for text, size in sizes],
    }


def _chosen(
    by_seed: Mapping[int, Sequence[ProbedText]], length: float
) -> list[tuple[Example, Indices]]:
    rankings = (text.ranked for texts in by_seed.values() for text in texts)
    return [(ranked.example, ranked.at_length(length)) for ranked in rankings]


def word_table(comparison: MethodAgreement, top: int) -> dict[str, Any]:
    """Return each bucket's top words, with their count and rank in every bucket that has them."""
    buckets = {
        bucket: {
            "types": len(counts),
            "tokens": round(sum(counts.values())),
            "top": dict(islice(counts.items(), top)),
        }
        for bucket, counts in comparison.words.items()
    }
    across: dict[str, Any] = {
        word: {} for counts in comparison.words.values() for word in islice(counts, top)
    }
    for bucket, counts in comparison.words.items():
        for rank, (word, count) in enumerate(counts.items(), start=1):
            if word in across:
                across[word][bucket] = [count, rank]
    words_from = comparison.words_from
    return {**comparison.names, "words_from": words_from, "buckets": buckets, "across": across}
