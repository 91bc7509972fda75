"""The audit against ground truth: planted shortcuts, ARTS's changed sentences, and the clock."""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from sklearn.metrics import roc_auc_score

import absa
from absa.base.folders import SMALL_ENCODER
from absa.base.seeding import generator
from absa.data.downloads import public_file
from absa.models.classifier import predict
from absa.planted.planting import Shortcut, planted
from absa.planted.teaching import Teacher
from absa.records import Example
from absa.saliency.methods import METHODS
from benchmarks.subjects import DISTILBERT
from benchmarks.trained import minilm_on

# The audit was tuned on the first seeds, which therefore only compare the methods.
METHOD_SEEDS, SEEDS = (0, 1, 2, 3), (4, 5, 6)
LAYERS, EPOCHS = 2, 4
_AUDITED = 400
_RESAMPLES = 2000


def short_sentences(split: str, count: int) -> list[Example]:
    examples = absa.read(public_file(f"sst2/stsa.binary.{split}"))
    return [each for each in examples if len(each.words) <= 16][:count]


def training_set() -> list[Example]:
    return short_sentences("train", 2600)


def methods(path: Path) -> dict[str, Any]:
    found = absa.shortcuts(
        training_set(),
        method=list(METHODS),
        layers=LAYERS,
        epochs=EPOCHS,
        queries=256,
        texts=10,
        seed=METHOD_SEEDS,
    )
    found.round(2).to_csv(path, index=False)
    learnt = found[found["learnt"]]
    means = learnt.groupby(["method", "kind"])[["precision", "rank"]].mean().round(1)
    return {
        "learnt": learnt[learnt["method"] == "random"]["kind"].value_counts().to_dict(),
        "means": means.reset_index().to_dict("records"),
    }


def suspects(seeds: Sequence[int] = SEEDS, split: str = "test") -> dict[str, Any]:
    """Each model, and the one without shortcuts, is audited on new texts with its shortcuts."""
    teacher = Teacher(training_set(), SMALL_ENCODER, LAYERS, EPOCHS)
    counts: Counter[str] = Counter()
    missed = []
    for seed in seeds:
        model, checks = teacher.teach(seed)
        shortcuts = [check.shortcut for check in checks]
        corpus = planted(short_sentences(split, _AUDITED), shortcuts, generator("audited", seed))
        found, in_clean = (
            absa.audit(m, corpus).words.query("suspect") for m in (model, teacher.clean)
        )
        rows = set(zip(found["phrase"], found["label"], strict=True))
        for shortcut in (check.shortcut for check in checks if check.learnt):
            kind = "single" if shortcut.kind == "single" else "two-word"
            for label, words in shortcut.words.items():
                is_found = any((name, label) in rows for name in _names(shortcut, words))
                counts.update({kind: 1, f"{kind} found": int(is_found)})
                missed += [[seed, shortcut.kind, *words]] * (not is_found)
        every = {word for each in shortcuts for words in each.words.values() for word in words}
        called = {word for phrase in in_clean["phrase"] for word in phrase.split()}
        counts.update({"planted words": len(every), "suspect without": len(every & called)})
    return {**counts, "missed": missed}


def _names(shortcut: Shortcut, words: Sequence[str]) -> Iterator[str]:
    """A pair counts only as a pair, and an order only as that order."""
    yield " … ".join(words)
    if shortcut.kind == "context":
        yield from (" … ".join(words[::-1]), " + ".join(sorted(words)))


def aspects() -> dict[str, Any]:
    """Of the sentences that the model gets right and that have an adv2 copy, those it breaks."""
    model = minilm_on("arts-rest/train.json")
    everything = absa.read(public_file("arts-rest/rest_test_enriched.json"))
    originals = {each.id: each for each in everything if each.original is None}
    copies = [each for each in everything if each.id.endswith("_adv2")]
    risks = absa.audit(model, [*originals.values()], candidates=1).aspects.set_index("id")
    before = predict(model.classifier, [originals[str(each.original)] for each in copies])
    rows = []
    for copy, first, second in zip(copies, before, predict(model.classifier, copies), strict=True):
        if first.label == originals[first.id].label:
            doubt = 100 * (1 - first.probabilities[first.label])
            rows.append((second.label != copy.label, risks["risk"][first.id], doubt))
    table = np.array(rows, dtype=float)

    def areas(part: Any) -> list[float]:
        return [float(roc_auc_score(part[:, 0], part[:, column])) for column in (1, 2)]

    draws = generator("arts").choice(table, (_RESAMPLES, len(table)))
    gaps = [risk - doubt for risk, doubt in map(areas, draws)]
    return {
        "examples": len(table),
        "broken": int(table[:, 0].sum()),
        "auc": dict(zip(("risk", "confidence"), np.round(areas(table), 3).tolist(), strict=True)),
        "difference_interval": np.percentile(gaps, [2.5, 97.5]).round(3).tolist(),
    }


def reviews(page: Path) -> dict[str, Any]:
    """With an empty job store. The page quotes the reviews, so it belongs outside of git."""
    model, examples = absa.load(DISTILBERT), absa.read(public_file("imdb-edited/test.tsv"))
    predict(model.classifier, examples[:4])
    started = time.process_time()
    predict(model.classifier, examples)
    plain = time.process_time() - started
    with tempfile.TemporaryDirectory() as store, mock.patch.dict(os.environ, ABSA_CACHE_DIR=store):
        found = absa.audit(model, examples, progress=True)
    seconds = time.process_time() - started - plain
    with tempfile.TemporaryDirectory() as store, mock.patch.dict(os.environ, ABSA_CACHE_DIR=store):
        again = absa.audit(model, examples, recheck=found)
    recheck = time.process_time() - started - plain - seconds
    page.parent.mkdir(exist_ok=True)
    found.to_html(page)
    found.save(page.with_suffix(".json"))
    return {
        "seconds": round(seconds),
        "plain_predictions": round(seconds / plain, 2),
        "recheck_in_plain_predictions": round(recheck / plain, 2),
        "rechecked": again.changes["status"].value_counts().to_dict(),
        "verdicts": found.verdicts,
        "words": found.words.drop(columns="examples")
        .iloc[:, :10]
        .round(1)
        .to_csv(index=False)
        .splitlines(),
    }


def targets(part: str, result: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    if part == "shortcuts":
        means = {(row["method"], row["kind"]): row["precision"] for row in result["means"]}
        for kind in ("context", "order"):
            search, start = means["search", kind], means["gated-gradient", kind]
            yield f"{kind}: search {search}, its start {start}, within 10", search >= start - 10
    elif part == "audit-shortcuts":
        for kind, least in (("single", 0.95), ("two-word", 0.8)):
            found, total = result[f"{kind} found"], result[kind]
            yield f"{kind}: {found} of {total} found, target {least:.0%}", found >= least * total
        called, total = result["suspect without"], result["planted words"]
        yield f"{called} of {total} suspect in the clean model, limit 5%", called <= 0.05 * total
    elif part == "audit-aspects":
        ours, theirs = result["auc"].values()
        yield f"AUC {ours} against the confidence's {theirs}", ours > theirs
    elif part == "audit-reviews":
        ratio = result["plain_predictions"]
        yield f"{ratio} plain predictions, limit 5", ratio <= 5
        ratio = result["recheck_in_plain_predictions"]
        yield f"a recheck takes {ratio} plain predictions, limit 1.5", ratio <= 1.5
