"""Selectors side by side: what each gains in agreement, and what that costs in faithfulness."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from absa.base.storage import read_record, read_records
from absa.data.words import text_key
from absa.evaluation.agreement import Agreement, f_score, weighted_counts
from absa.evaluation.bootstrap import Bootstrap
from absa.evaluation.overlap import token_f1
from absa.evaluation.shapes import spans
from absa.rationales.selection import ranking, top_words
from absa.rationales.selector import Selector
from absa.records import Example, Floats, Indices, Probe
from absa.settings.data import FITTING
from absa.settings.rationale import RationaleSettings, SelectorSettings
from absa.study import layout
from absa.study.plan import Scores, Wanted

_COUNTS = ("hits", "false positives", "false negatives")
# No selector can have these names.
_ORACLE, _HINDSIGHT = "length oracle", "best length"


def selector_tables(wanted: Wanted, settings: RationaleSettings) -> dict[str, Any]:
    first_seed = [scores for scores in wanted.evaluated() if scores.seed == wanted.seeds[0]]
    return {
        "tables": [
            _table(scores, layout.read_examples(scores.examples), wanted.selectors, settings)
            for scores in first_seed
            if wanted.selectors
        ]
    }


def _table(
    scores: Scores,
    examples: Sequence[Example],
    selectors: Mapping[str, SelectorSettings],
    settings: RationaleSettings,
) -> dict[str, Any]:
    """Over the items with a human rationale, or over all if there is none."""
    marked = [example for example in examples if example.rationales]
    items, skipped = marked or examples, layout.read_function_words()
    chosen = {name: layout.read_words(layout.rationales_file(scores, name)) for name in selectors}
    probes = {each.id: each for each in read_records(layout.probes_file(*scores), Probe)}
    series = {
        f"{name}/{measure}": values
        for name, words in chosen.items()
        for measure, values in _per_item(items, words, probes).items()
    }
    bounds, best_length = _bounds(scores, marked, settings, skipped) if marked else ({}, None)
    for name, words in (chosen | bounds).items() if marked else ():
        counts = np.array([weighted_counts(e, words[e.id], skipped) for e in marked])
        series |= {f"{name}/{part}": each for part, each in zip(_COUNTS, counts.T, strict=True)}
    bootstrap = Bootstrap(series, [text_key(example.text) for example in items], seed=0)
    resampled = {
        name: {
            key.partition("/")[2]: bootstrap.resampled(key)
            for key in series
            if key.startswith(f"{name}/")
        }
        for name in chosen | bounds
    }
    for own in resampled.values() if marked else ():
        own["f"] = 100 * f_score(np.stack([own.pop(part) for part in _COUNTS], axis=1))

    baseline = next(name for name, each in selectors.items() if each.kind == "fixed")
    validated = _cross_validated(scores, selectors, skipped)
    rows = []
    for name, given in selectors.items():
        own, fixed = resampled[name], resampled[baseline]
        row: dict[str, Any] = {
            "selector": name,
            "kind": given.kind,
            "value": read_record(layout.selector_file(*scores[:3], name), Selector).value,
            "supervised": given.supervised,
            "cross_validated_f": validated.get(name),
            **{measure: bootstrap.estimate(each).rounded() for measure, each in own.items()},
            "less_fixed": {m: bootstrap.estimate(own[m] - fixed[m]).rounded() for m in own},
        }
        if marked:
            gap = resampled[_ORACLE]["f"] - fixed["f"]
            closed = np.divide(own["f"] - fixed["f"], gap, out=np.zeros_like(gap), where=gap > 0)
            row["gap_closed"] = bootstrap.estimate(100 * closed).rounded() if gap[0] > 0 else None
        rows.append(row)
    table = {
        "set": scores.examples,
        "classifier": scores.classifier,
        "method": scores.method,
        "items": len(items),
        "baseline": baseline,
        "chosen": max(validated, key=validated.__getitem__, default=None),
        "rows": rows,
    }
    if marked:
        table["best_length"] = best_length
        for key, name in (("best_length_f", _HINDSIGHT), ("oracle_f", _ORACLE)):
            table[key] = bootstrap.estimate(resampled[name]["f"]).rounded()
    return table


def _per_item(
    items: Sequence[Example], chosen: Mapping[str, Indices], probes: Mapping[str, Probe]
) -> dict[str, Floats]:
    sufficiency, comprehensiveness = np.array([probes[e.id].lost(chosen[e.id]) for e in items]).T
    values = {
        "words": np.array([len(chosen[e.id]) for e in items], float),
        "spans": np.array([len(spans(chosen[e.id])) for e in items], float),
        "sufficiency": 100 * sufficiency,
        "comprehensiveness": 100 * comprehensiveness,
    }
    if items[0].rationales:
        values["token_f1"] = 100 * np.array([token_f1(chosen[e.id], e.rationales) for e in items])
    return values


def _bounds(
    scores: Scores, marked: Sequence[Example], settings: RationaleSettings, skipped: Collection[str]
) -> tuple[dict[str, dict[str, Indices]], float]:
    """The words of the two choices that look at these items' own rationales."""
    records = {record.id: record for record in layout.read_scores(*scores)}
    orders = {example.id: ranking(records[example.id], settings) for example in marked}
    agreement = Agreement(marked, list(orders.values()), skipped)
    best = int(agreement.curve(settings.rounding).argmax())
    sizes = zip(orders.items(), agreement.oracle_sizes(), strict=True)
    return {
        _ORACLE: {name: order[:size] for (name, order), size in sizes},
        _HINDSIGHT: {
            name: top_words(order, best, settings.rounding) for name, order in orders.items()
        },
    }, best / 10


def _cross_validated(
    scores: Scores, selectors: Mapping[str, SelectorSettings], skipped: Collection[str]
) -> dict[str, float]:
    """Weighted F on the fitting set, each item by a selector that has not seen its sentence."""
    if not any(each.supervised for each in selectors.values()):
        return {}
    examples, found = layout.read_examples(FITTING), {}
    for name in selectors:
        words = layout.read_words(layout.rationales_file(scores._replace(examples=FITTING), name))
        counts = np.sum([weighted_counts(e, words[e.id], skipped) for e in examples], axis=0)
        found[name] = round(100 * float(f_score(counts)), 2)
    return found
