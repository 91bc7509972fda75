"""Score every method on every measure beside its baselines, as in Li et al.'s Tables 4 and 5."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from pandas import DataFrame

from absa.base.storage import read_records
from absa.evaluation.case import Context, Measure
from absa.evaluation.compare import IntervalEstimate
from absa.evaluation.frame import ProbedText, method_values
from absa.evaluation.limits import limit_finder
from absa.evaluation.measures.table import measures_named
from absa.evaluation.statistics import rank_correlation
from absa.evaluation.verdicts import judge
from absa.models.loading.study import study_model
from absa.rationales.ranking import Ranked
from absa.records import Example, Probe
from absa.settings.names import CONTROL, baselines, parse_method
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.evaluate.effects import effect_rows
from absa.study.params import EvaluateSettings
from absa.study.plan import Plan


def measure_tables(
    plan: Plan, rationale: RationaleSettings, settings: EvaluateSettings
) -> dict[str, Any]:
    """Return a table for each set and classifier, unless the set allows none of the measures."""
    measures = measures_named(settings.metrics)
    tables: list[dict[str, Any]] = []
    effects = {}
    for name in plan.evaluation_sets if measures else ():
        examples, values = layout.read_examples(name), {}
        for classifier in plan.classifiers:
            texts = {
                method: read_seeds(classifier, plan.seeds, method, name, examples, rationale)
                for method in plan.methods
            }
            context = context_of(classifier, rationale, settings)
            values[classifier] = method_values(texts, [rationale.length], measures, context)
            table = _table(values[classifier], measures)
            if table["items"]:
                tables.append({"set": name, "classifier": classifier, **table})
        if rows := effect_rows(values, examples, measures):
            effects[name] = rows
    return {
        "length": rationale.length,
        "tables": tables,
        "effects": effects,
        "correlations": correlations(tables),
    }


def context_of(
    classifier: str, rationale: RationaleSettings, settings: EvaluateSettings
) -> Context:
    model = lru_cache(maxsize=1)(
        lambda seed: study_model(layout.model_folder(classifier, seed)).with_removal(
            rationale.removal
        )
    )
    return Context(model, layout.read_function_words(), settings.rbo, limit_finder())


def read_seeds(
    classifier: str,
    seeds: Sequence[int],
    method: str,
    set_name: str,
    examples: Sequence[Example],
    rationale: RationaleSettings,
) -> dict[int, list[ProbedText]]:
    """Read a method's scores and probes for some examples of a set, by seed."""
    by_seed = {}
    for seed in seeds:
        names = (classifier, seed, method, set_name)
        scores = {record.id: record for record in layout.read_scores(*names)}
        file = layout.probes_file(*names)
        probes = {probe.id: probe for probe in read_records(file, Probe)} if file.exists() else {}
        by_seed[seed] = [
            ProbedText(Ranked(example, scores[example.id], rationale), probes.get(example.id))
            for example in examples
        ]
    return by_seed


def _table(values: DataFrame, measures: Mapping[str, Measure]) -> dict[str, Any]:
    scores, comparisons, verdicts = judge(values, measures, trainings=True)
    rows: dict[str, dict[str, Any]] = {score.method: {"method": score.method} for score in scores}
    for score in scores:
        rows[score.method][score.measure] = IntervalEstimate(
            score.mean, score.low, score.high
        ).rounded()
    for each in comparisons:
        for role, other in baselines(each.method, rows).items():
            if other == each.other:
                row, gap = rows[each.method], IntervalEstimate(each.difference, each.low, each.high)
                row.setdefault(f"less_{role}", {})[each.measure] = gap.rounded()
                row.setdefault("verdicts", {}).setdefault(role, {})[each.measure] = each.verdict
    items = {score.measure: score.examples for score in scores}
    return {"items": items, "verdicts": verdicts, "rows": [*rows.values()]}


def correlations(tables: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Correlate the measures over classifiers and methods, each on the first set that has it."""
    home = {measure: table["set"] for table in reversed(tables) for measure in table["items"]}
    columns = {
        measure: [
            row.get(measure, [np.nan])[0]
            for table in tables
            for row in table["rows"]
            if table["set"] == name and parse_method(row["method"]).base != CONTROL
        ]
        for measure, name in sorted(home.items())
    }
    pairs = []
    for one, other in combinations(columns, 2):
        spearman = rank_correlation(columns[one], columns[other])
        if spearman is not None:
            names = {"measures": [one, other], "sets": [home[one], home[other]]}
            pairs.append({**names, "rows": len(columns[one]), "spearman": spearman})
    return pairs
