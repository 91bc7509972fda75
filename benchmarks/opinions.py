"""Measure `absa.opinions` on reviews of a domain that its model never saw."""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import absa
from absa.data.downloads import public_file
from absa.data.inputs import as_examples
from absa.data.words import by_text
from absa.models.classifier import predict
from absa.records import Example

_DOMAINS = ("grocery", "electronics", "home", "fashion", "beauty")
# A review's id, its target's start and end or None, and the label.
_Pair = tuple[int, int | None, int | None, str | None]


def _reviews(domain: str) -> list[list[Example]]:
    return [*by_text(absa.read(public_file(f"dmaste/{domain}/test.txt"))).values()]


def accuracy() -> dict[str, Any]:
    """Score (target, label) pairs, each once a review. A target must have exactly its words."""
    reviews = _reviews("grocery")
    found = absa.opinions([opinions[0].text for opinions in reviews])
    given = {(each.review, each.start, each.end, each.label) for each in found}
    gold = {_pair(number, each) for number, own in enumerate(reviews) for each in own}
    assert found.faithfulness is not None
    return {
        "reviews": len(reviews),
        "all": _scores(given, gold),
        "with_target": _scores(*({p for p in side if p[1] is not None} for side in (given, gold))),
        "faithfulness": asdict(found.faithfulness),
    }


def _pair(review: int, opinion: Example) -> _Pair:
    if not opinion.target:
        return review, None, None, opinion.label
    first, last = opinion.offsets[opinion.target[0]], opinion.offsets[opinion.target[-1]]
    return review, first[0], last[1], opinion.label


def _scores(given: set[Any], gold: set[Any]) -> dict[str, float]:
    right = 100 * len(given & gold)
    shares = (right / len(given), right / len(gold), 2 * right / (len(given) + len(gold)))
    return {
        name: round(each, 1)
        for name, each in zip(("precision", "recall", "f1"), shares, strict=True)
    }


def _run(texts: Sequence[str]) -> dict[str, float]:
    """Time the whole call, and then a plain prediction of each opinion on its passage."""
    absa.opinions(texts[:2])
    started = time.process_time()
    found = absa.opinions(texts)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    classifier = absa.load("absa:reviews").classifier
    passages = as_examples([each.passage for each in found], [each.target for each in found], None)
    started = time.process_time()
    predict(classifier, passages)
    return {
        "opinions": len(found),
        "cpu_seconds": round(seconds, 1),
        "plain_predictions": round(seconds / (time.process_time() - started), 2),
        "peak_mb": round(peak / (1024**2 if sys.platform == "darwin" else 1024)),
    }


def cost(count: int) -> dict[str, Any]:
    """Run on a tenth of `count` reviews and on all, each in a new process with an empty store."""
    texts = [own[0].text for domain in _DOMAINS for own in _reviews(domain)]
    # A number before each round of the corpus keeps its copies from being one text.
    texts = [*texts, *(f"{n}) {text}" for n in range(1, count // len(texts) + 1) for text in texts)]
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        return {
            str(size): pool.apply(_in_empty_store, (texts[:size],)) for size in (count // 10, count)
        }


def _in_empty_store(texts: Sequence[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as store:
        os.environ["ABSA_CACHE_DIR"] = store
        return _run(texts)


def targets(part: str, result: Mapping[str, Any]) -> Iterator[tuple[str, bool]]:
    if part == "opinions":
        for name in ("all", "with_target"):
            yield f"F1, {name}: {result[name]['f1']}, target 50", result[name]["f1"] >= 50
        return
    fewer, more = result.values()
    passes, memory = more["plain_predictions"], more["peak_mb"] / fewer["peak_mb"]
    yield f"as long as {passes} plain predictions, limit 5", passes <= 5
    yield f"at ten times the reviews: {memory:.2f}x memory, limit 1.1x", memory <= 1.1
