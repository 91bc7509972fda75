"""Every method on every measure, beside its baselines: Li et al.'s Tables 4 and 5, and more."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from pandas import DataFrame
from scipy import stats

from absa.base.storage import read_records
from absa.evaluation.case import Context, Measure
from absa.evaluation.compare import Estimate
from absa.evaluation.frame import Probed, method_values
from absa.evaluation.limits import limit_finder
from absa.evaluation.measures.table import measures_named
from absa.evaluation.verdicts import judge
from absa.models.loading.study import study_model
from absa.rationales.ranking import Ranked
from absa.records import Example, Probe
from absa.settings.names import CONTROL, baselines, parse_method
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.evaluate.effects import effect_rows
from absa.study.params import EvaluateSettings
from absa.study.plan import Plan, ScoreFile

_FEWEST_TO_CORRELATE = 4


def measure_tables(
    plan: Plan, rationale: RationaleSettings, settings: EvaluateSettings
) -> dict[str, Any]:
    """A table for each set and classifier, unless the set allows none of the measures."""
    measures = measures_named(settings.metrics)
    tables: list[dict[str, Any]] = []
    effects = {}
    for name in plan.evaluation_sets if measures else ():
        values = {
            classifier: method_values(
                _probed(plan, classifier, name, rationale),
                [rationale.length],
                measures,
                context_of(classifier, rationale, settings),
            )
            for classifier in plan.classifiers
        }
        for classifier, frame in values.items():
            if (table := _table(frame, measures))["items"]:
                tables.append({"set": name, "classifier": classifier, **table})
        if rows := effect_rows(values, layout.read_examples(name), measures):
            effects[name] = rows
    return {
        "length": rationale.length,
        "tables": tables,
        "effects": effects,
        "correlations": correlations(tables),
    }


def _probed(
    plan: Plan, classifier: str, name: str, rationale: RationaleSettings
) -> dict[str, dict[int, list[Probed]]]:
    examples = layout.read_examples(name)
    return {
        method: {
            seed: read_probed(ScoreFile(classifier, seed, method, name), examples, rationale)
            for seed in plan.seeds
        }
        for method in plan.methods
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


def read_probed(
    scores: ScoreFile, examples: Sequence[Example], rationale: RationaleSettings
) -> list[Probed]:
    file = layout.probes_file(*scores)
    probes = read_records(file, Probe) if file.exists() else [None] * len(examples)
    rows = zip(examples, layout.read_scores(*scores), probes, strict=True)
    return [Probed(Ranked(example, record, rationale), probe) for example, record, probe in rows]


def _table(values: DataFrame, measures: Mapping[str, Measure]) -> dict[str, Any]:
    scores, comparisons, verdicts = judge(values, measures, trainings=True)
    rows: dict[str, dict[str, Any]] = {score.method: {"method": score.method} for score in scores}
    for score in scores:
        rows[score.method][score.measure] = Estimate(score.mean, score.low, score.high).rounded()
    for each in comparisons:
        for role, other in baselines(each.method, rows).items():
            if other == each.other:
                row, gap = rows[each.method], Estimate(each.difference, each.low, each.high)
                row.setdefault(f"less_{role}", {})[each.measure] = gap.rounded()
                row.setdefault("verdicts", {}).setdefault(role, {})[each.measure] = each.verdict
    items = {score.measure: score.examples for score in scores}
    return {"items": items, "verdicts": verdicts, "rows": [*rows.values()]}


def correlations(tables: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Spearman's, over classifiers and methods. A measure comes from the first set that has it."""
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
    usable = [m for m, c in columns.items() if len(c) >= _FEWEST_TO_CORRELATE and np.ptp(c) > 0]
    return [
        {
            "measures": [first, second],
            "sets": [home[first], home[second]],
            "rows": len(columns[first]),
            "spearman": round(float(stats.spearmanr(columns[first], columns[second]).statistic), 3),
        }
        for first, second in combinations(usable, 2)
    ]
