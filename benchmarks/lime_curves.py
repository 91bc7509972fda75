"""Error against cost over many sentences, and the cost of matching the package's error."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from absa.base.progress import Progress
from absa.records import Example, Floats
from benchmarks.lime_runs import SAMPLES, measure_sentence
from benchmarks.subjects import Subject

GROUPS = {"all": range(1000), "up to 15 words": range(16), "over 15 words": range(16, 1000)}
_RESAMPLES = 2000


def measure(
    subject: Subject, examples: Sequence[Example], path: Path, *, resume: bool
) -> pd.DataFrame:
    """The table is written after each sentence, so that a stopped run can go on from there."""
    subject.on_strings(examples[0], [examples[0].text] * 256)
    rows: list[Any] = pd.read_csv(path).to_dict("records") if resume and path.exists() else []
    done = {row["id"] for row in rows}
    left = [example for example in examples if example.id not in done]
    progress = Progress(len(left))
    for example in left:
        with progress.piece(f"{len(example.words)} words", 1):
            rows += measure_sentence(subject, example)
        pd.DataFrame(rows).to_csv(path, index=False, float_format="%.5g")
    table = pd.DataFrame(rows)
    return table[table.id.isin([example.id for example in examples])]


def summarise(table: pd.DataFrame) -> dict[str, Any]:
    groups = {name: table[table.words.isin(words)] for name, words in GROUPS.items()}
    return {name: _summary(rows) for name, rows in groups.items() if len(rows)}


def cost_to_reach(errors: Floats, costs: Floats, target: float) -> float:
    """Along a curve, straight between points on log scales. Never extended past either end."""
    missed = np.flatnonzero(errors > target)
    if not len(missed):
        return float(costs[0])
    last = missed[-1]
    if last == len(errors) - 1:
        return np.inf
    # An estimate of a tiny error can be zero; then take the point that is known to reach it.
    if errors[last + 1] <= 0:
        return float(costs[last + 1])
    share = np.log(errors[last] / target) / np.log(errors[last] / errors[last + 1])
    return float(costs[last] * (costs[last + 1] / costs[last]) ** share)


def _summary(table: pd.DataFrame) -> dict[str, Any]:
    count = table.id.nunique()
    # Row 0 weights each sentence once, and the others are bootstrap resamples of the sentences.
    resamples = np.random.default_rng(0).multinomial(count, [1 / count] * count, _RESAMPLES)
    weights = np.vstack([np.ones(count), resamples]) / count

    def means(series: str, column: str) -> Floats:
        """[resample, setting], the cheapest setting first."""
        rows = table[table.series == series]
        wide = rows.pivot(index="id", columns="setting", values=column)[rows.setting.unique()]
        mean: Floats = weights @ wide.to_numpy()
        return np.sqrt(mean.clip(min=0)) if column in ("error", "reported") else mean

    curves = {
        series: [
            {
                "setting": float(setting),
                "rows": round(means(series, "rows")[0, i]),
                "seconds": round(means(series, "seconds")[0, i], 3),
                "error": _interval(means(series, "error")[:, i], 4),
            }
            | ({"reported": round(means(series, "reported")[0, i], 4)} if series == "absa" else {})
            for i, setting in enumerate(table[table.series == series].setting.unique())
        ]
        for series in table.series.unique()
    }
    targets = means("lime", "error")[:, len(SAMPLES) - 1]
    ratios: dict[str, Any] = {}
    for cost in ("seconds", "rows"):
        points = zip(means("absa", "error"), means("absa", cost), targets, strict=True)
        ours = np.array([cost_to_reach(*point) for point in points])
        ratios[cost] = {
            rival: _interval(means(rival, cost)[:, -1] / ours, 1)
            for rival in ("lime", "lime, deduplicated")
        }
    return {"sentences": count, "curves": curves, "ratios": ratios}


def _interval(values: Floats, digits: int) -> list[float]:
    """The estimate, and the ends of its 95% interval."""
    return [round(float(v), digits) for v in (values[0], *np.percentile(values[1:], [2.5, 97.5]))]
