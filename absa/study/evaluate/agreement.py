"""How each method's rationales compare with the human ones, over a study's seeds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from absa.base.terminal import say
from absa.evaluation.agreement import Agreement
from absa.evaluation.shapes import length_histogram, span_shares, word_buckets
from absa.evaluation.statistics import over_runs
from absa.rationales.ranking import Ranked
from absa.records import Example, Indices
from absa.settings.data import TRAIN
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.plan import Plan, ScoreFile


@dataclass(frozen=True)
class MethodAgreement:
    """One method of one classifier on one evaluation set."""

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


class Plausibility:
    """Only examples with a human rationale count."""

    def __init__(
        self,
        sets: Mapping[str, Sequence[Example]],
        function_words: Collection[str],
        settings: RationaleSettings,
    ) -> None:
        self.sets = {name: [e for e in each if e.rationales] for name, each in sets.items()}
        self._function_words = set(function_words)
        self._settings = settings

    def human(self, name: str) -> dict[str, Any]:
        examples = self.sets[name]
        everything = [tuple(range(len(example.words))) for example in examples]
        agreement = Agreement(examples, everything, self._function_words)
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

    def compare(
        self,
        name: str,
        classifier: str,
        method: str,
        seeds: Sequence[int],
        stored: Collection[ScoreFile],
    ) -> MethodAgreement:
        rankings = [self._rankings(ScoreFile(classifier, seed, method, name)) for seed in seeds]
        runs = [
            Agreement(self.sets[name], [r.order for r in each], self._function_words)
            for each in rankings
        ]
        curves = 100 * np.array([run.curve(self._settings.rounding) for run in runs])
        best = int(curves.mean(axis=0).argmax())
        chosen = [pair for each in rankings for pair in self._chosen(each)]
        figures = {
            "f": over_runs(curves[:, round(10 * self._settings.length)].tolist()),
            "best_length": best / 10,
            "best_f": over_runs(curves[:, best].tolist()),
            "oracle_f": over_runs([100 * float(run.at_sizes(run.oracle_sizes())) for run in runs]),
            "spans": span_shares([rationale for _, rationale in chosen]),
        }
        # The paper counts training items too. They have scores only if a condition used them.
        training = [ScoreFile(classifier, seed, method, TRAIN) for seed in seeds]
        with_training = all(scores in stored for scores in training)
        for scores in training if with_training else ():
            chosen += self._chosen(self._rankings(scores))
        words = {
            bucket: {word: round(count / len(seeds), 2) for word, count in counts.most_common()}
            for bucket, counts in word_buckets(chosen).items()
        }
        sets = [TRAIN, name] if with_training else [name]
        return MethodAgreement(
            name, classifier, method, figures, curves.round(2).tolist(), words, sets
        )

    def _rankings(self, scores: ScoreFile) -> list[Ranked]:
        records = {record.id: record for record in layout.read_scores(*scores)}
        return [Ranked(e, records[e.id], self._settings) for e in self.sets[scores.examples]]

    def _chosen(self, texts: Sequence[Ranked]) -> list[tuple[Example, Indices]]:
        return [(ranked.example, ranked.at_length(self._settings.length)) for ranked in texts]


def compare_with_people(
    sets: Mapping[str, Sequence[Example]], wanted: Plan, settings: RationaleSettings
) -> tuple[dict[str, Any], list[MethodAgreement]]:
    """For each set that has human rationales: what they are like, and each method against them."""
    every_set = {TRAIN: layout.read_examples(TRAIN), **sets}
    judge = Plausibility(every_set, layout.read_function_words(), settings)
    human = {}
    for name in sets:
        if judge.sets[name]:
            human[name] = judge.human(name)
        else:
            say(f"Agreement is left out for '{name}': it has no human rationales.")
    stored = wanted.scores()
    return human, [
        judge.compare(*names, wanted.seeds, stored)
        for names in product(human, wanted.classifiers, wanted.methods)
    ]
