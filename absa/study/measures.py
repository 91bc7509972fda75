"""Li et al.'s Tables 4 and 5, with ERASER's measures: every method beside random scores."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy import stats

from absa.base.storage import read_records
from absa.data.words import text_key
from absa.evaluation import overlap, ranks, sizes
from absa.evaluation.bootstrap import Bootstrap
from absa.rationales.ranked import Ranked
from absa.records import Example, Floats, Probe
from absa.settings.names import parse_method
from absa.settings.params import EvaluateSettings
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.plan import Scores, Wanted

_CONTROL = "random"
_FEWEST_TO_CORRELATE = 4
# Measure -> example id -> value.
_Values = dict[str, dict[str, float]]


def measure_tables(
    wanted: Wanted, rationale: RationaleSettings, settings: EvaluateSettings
) -> dict[str, Any]:
    """A table for each set and classifier, unless the set allows none of the measures."""
    measures = _Measures(rationale, settings)
    places = product(wanted.evaluation_sets, wanted.classifiers) if settings.ranked_metrics else ()
    tables = [measures.table(*place, wanted.methods, wanted.seeds) for place in places]
    tables = [table for table in tables if table["items"]]
    return {"length": rationale.length, "tables": tables, "correlations": correlations(tables)}


class _Measures:
    def __init__(self, rationale: RationaleSettings, settings: EvaluateSettings) -> None:
        self._rationale, self._settings = rationale, settings

    def table(
        self, name: str, classifier: str, methods: Sequence[str], seeds: Sequence[int]
    ) -> dict[str, Any]:
        """Each item's value is its mean over the seeds. Intervals are over the sentences."""
        examples = {example.id: example for example in layout.read_examples(name)}
        runs = {
            method: [self._values(Scores(classifier, s, method, name), examples) for s in seeds]
            for method in methods
        }
        rows: dict[str, dict[str, Any]] = {method: {"method": method} for method in methods}
        items = {}
        for measure, by_id in runs[_CONTROL][0].items():
            if measure == "iou_recall":
                continue
            parts = [measure, "iou_recall"] if measure == "iou_f1" else [measure]
            series = {
                f"{method}/{part}": 100 * np.mean([[*r[part].values()] for r in each], axis=0)
                for method, each in runs.items()
                for part in parts
            }
            bootstrap = Bootstrap(series, [text_key(examples[i].text) for i in by_id], seed=0)
            means = {
                m: _harmonic([bootstrap.resampled(f"{m}/{p}") for p in parts]) for m in methods
            }
            items[measure] = len(by_id)
            for method, row in rows.items():
                row[measure] = bootstrap.estimate(means[method]).rounded()
                for key, other in _baselines(method, methods).items():
                    gap = bootstrap.estimate(means[method] - means[other])
                    row.setdefault(key, {})[measure] = gap.rounded()
        return {"set": name, "classifier": classifier, "items": items, "rows": [*rows.values()]}

    def _values(self, scores: Scores, examples: Mapping[str, Example]) -> _Values:
        texts = {
            record.id: Ranked(examples[record.id], record, self._rationale)
            for record in layout.read_scores(*scores)
        }
        found = [
            (name, *each)
            for name, ranked in texts.items()
            for each in self._agreement(ranked, texts)
        ]
        if set(self._settings.metrics) & set(sizes.ASKING_METRICS):
            for probe in read_records(layout.probes_file(*scores), Probe):
                found += [(probe.id, *each) for each in self._faithfulness(texts[probe.id], probe)]
        values: _Values = defaultdict(dict)
        for name, measure, value in found:
            values[measure][name] = value
        return values

    def _agreement(
        self, ranked: Ranked, texts: Mapping[str, Ranked]
    ) -> Iterator[tuple[str, float]]:
        """With people, and with the rationale of the text that this one is a copy of."""
        metrics, example = self._settings.metrics, ranked.example
        chosen = ranked.top(sizes.own_size(len(ranked), self._rationale))
        if "token-f1" in metrics and example.human:
            yield "token_f1", overlap.token_f1(chosen, example.rationales)
        if "map" in metrics and (original := texts.get(example.original or "")):
            yield "map", ranks.consistency(self._best_words(original), self._best_words(ranked))
        if "eraser" in metrics and example.human:
            # The F is taken from the mean precision and the mean recall, as ERASER's macro F is.
            precision, recall = overlap.span_matches(chosen, example.human)
            yield from (("iou_f1", precision), ("iou_recall", recall))
            words = len(example.words)
            yield "auprc", overlap.area_under_precision(ranked.shares, example.human, words)

    def _best_words(self, ranked: Ranked) -> list[str]:
        size = sizes.own_size(len(ranked), self._rationale)
        return [ranked.example.words[word] for word in ranked.order[:size]]

    def _faithfulness(self, ranked: Ranked, probe: Probe) -> Iterator[tuple[str, float]]:
        def lost(counts: Sequence[int]) -> Floats:
            return np.array([probe.lost(ranked.top(count)) for count in counts]).T

        metrics = self._settings.metrics
        if "faithfulness" in metrics:
            [alone], [without] = lost([sizes.own_size(len(ranked), self._rationale)])
            yield from (("sufficiency", alone), ("comprehensiveness", without))
        if "rbo" in metrics:
            alone, without = lost(sizes.rbo_sizes(len(ranked), self._rationale))
            yield "rbo_sufficiency", ranks.rise((-alone).tolist(), self._settings.rbo)
            yield "rbo_comprehensiveness", ranks.rise(without.tolist(), self._settings.rbo)
        if "eraser" in metrics:
            alone, without = lost(sizes.aopc_sizes(len(ranked))).mean(axis=1)
            yield from (("aopc_sufficiency", alone), ("aopc_comprehensiveness", without))


def _baselines(method: str, methods: Sequence[str]) -> dict[str, str]:
    """Random scores, and the same method with no aggregation if the study has it."""
    base = parse_method(method).base
    has_plain = base != method and base in methods
    return {"less_random": _CONTROL} | ({"less_plain": base} if has_plain else {})


def _harmonic(parts: Sequence[Floats]) -> Floats:
    if len(parts) == 1:
        return parts[0]
    first, second = parts
    return 2 * first * second / np.maximum(first + second, 1e-12)


def correlations(tables: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Spearman's, over classifiers and methods. A measure comes from the first set that has it."""
    home = {measure: table["set"] for table in reversed(tables) for measure in table["items"]}
    columns = {
        measure: [
            row[measure][0]
            for table in tables
            for row in table["rows"]
            if table["set"] == name and parse_method(row["method"]).base != _CONTROL
        ]
        for measure, name in sorted(home.items())
    }
    usable = [m for m, c in columns.items() if len(c) >= _FEWEST_TO_CORRELATE and len(set(c)) > 1]
    return [
        {
            "measures": [first, second],
            "sets": [home[first], home[second]],
            "rows": len(columns[first]),
            "spearman": round(float(stats.spearmanr(columns[first], columns[second]).statistic), 3),
        }
        for first, second in combinations(usable, 2)
    ]
