"""The quick methods beside LIME at 512 queries, on DistilBERT-SST-2: how faithful, how soon."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import absa
from absa.base.seeding import generator
from absa.base.terminal import say
from absa.data.downloads import public_file
from absa.evaluation.compare import compare
from absa.evaluation.probing import probe
from absa.models.classifier import predict
from absa.rationales.ranking import Ranked
from absa.records import Example
from absa.saliency.methods import SaliencySettings
from absa.saliency.scoring import explain
from absa.settings.rationale import Ranking
from benchmarks.subjects import DISTILBERT

# The file, the lengths in words to draw from, and how many texts are timed together.
SETS = {
    "sentences": ("sst2/stsa.binary.test", range(1, 1000), 10),
    # LIME on the longest reviews would take hours.
    "reviews": ("imdb-edited/test.tsv", range(60, 131), 2),
}
_LENGTHS = (5, 10, 25, 50)
_METHODS = ("relevance", "search", "lime")
_SETTINGS = SaliencySettings.model_validate({"lime": {"queries": 512}})


def measure(name: str, count: int, path: Path, *, resume: bool) -> dict[str, Any]:
    """A smaller draw is part of a larger, and `path` has a row for each text and method."""
    file, lengths, together = SETS[name]
    examples = [each for each in absa.read(public_file(file)) if len(each.words) in lengths]
    drawn = [examples[place] for place in generator("benchmark").permutation(len(examples))[:count]]
    rows = (
        pd.read_csv(path, dtype={"example": str}).to_dict("records")
        if resume and path.exists()
        else []
    )
    waiting = [each for each in drawn if each.id not in {row["example"] for row in rows}]
    model = absa.load(DISTILBERT)
    explain(model, drawn[:1], "relevance", _SETTINGS, 0)
    for start in range(0, len(waiting), together):
        rows += _rows(model, waiting[start : start + together])
        pd.DataFrame(rows).round(4).to_csv(path, index=False)
        say(f"{len(rows) // len(_METHODS)} of {count} {name}")
    return _summary(pd.DataFrame(rows))


def _rows(model: absa.Model, examples: Sequence[Example]) -> Iterator[dict[Any, Any]]:
    started = time.process_time()
    predict(model.classifier, examples)
    plain = (time.process_time() - started) / len(examples)
    for method in _METHODS:
        started = time.process_time()
        records = explain(model, examples, method, _SETTINGS, 0)
        seconds = (time.process_time() - started) / len(examples)
        texts = [Ranked(*pair, Ranking()) for pair in zip(examples, records, strict=True)]
        tried = [[ranked.at_length(length) for length in _LENGTHS] for ranked in texts]
        probes = probe(model, examples, [record.label for record in records], tried)
        for example, record, lost in zip(examples, records, probes, strict=True):
            yield {
                "example": example.id,
                "words": len(example.words),
                "method": method,
                "queries": record.queries,
                "seconds": seconds,
                "plain_seconds": plain,
                "comprehensiveness": 100 * np.mean(lost.comprehensiveness),
                "sufficiency": 100 * np.mean(lost.sufficiency),
            }


def _summary(table: pd.DataFrame) -> dict[str, Any]:
    means = table.drop(columns="example").groupby("method").mean().to_dict("index")
    values = table.melt(["method", "example"], ["comprehensiveness", "sufficiency"], "measure")
    values = values.assign(seed=0, length=0, sentence=values["example"])
    compared = compare(values, {name: {name: 1, "lime": -1} for name in _METHODS[:-1]})
    result: dict[str, Any] = {"texts": table["example"].nunique()}
    for method, own in means.items():
        result[str(method)] = {key: round(value, 2) for key, value in own.items()} | {
            "times_sooner": round(means["lime"]["seconds"] / own["seconds"], 1),
            "plain_predictions": round(own["seconds"] / own["plain_seconds"], 1),
            "less_lime": {
                each.measure: each.differences[method].estimate.rounded()
                for each in compared
                if method != "lime"
            },
        }
    return result


def targets(result: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    lime, relevance, search = (result[name] for name in ("lime", "relevance", "search"))
    share = relevance["comprehensiveness"] / lime["comprehensiveness"]
    yield f"relevance: {share:.0%} of LIME's comprehensiveness, target 85%", share >= 0.85
    for name, least in (("relevance", 150), ("search", 10)):
        sooner = result[name]["times_sooner"]
        yield f"{name}: {sooner}x sooner, target {least}x", sooner >= least
    plain = relevance["plain_predictions"]
    yield f"relevance: {plain} plain predictions, limit 4", plain <= 4
    gained, lost = (search["less_lime"][name][0] for name in ("comprehensiveness", "sufficiency"))
    yield f"search: comprehensiveness {gained:+} against LIME, target 0", gained >= 0
    yield f"search: sufficiency {lost:+} against LIME, limit +1", lost <= 1
