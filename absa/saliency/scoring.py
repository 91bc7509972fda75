"""Run a method on examples, and make a record of each result."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from absa.base import progress
from absa.base.plugins import imported
from absa.models.classifier import ModelError, Query, keep_all, predicted
from absa.models.model import Model
from absa.records import Example, Saliency
from absa.saliency.functions import function_method
from absa.saliency.methods import METHODS, SaliencySettings
from absa.saliency.noise import clear_words, is_mostly_noise
from absa.saliency.task import Method, Pass, Task, WordScores, seed_key


class _Key(NamedTuple):
    """This holds all that an example's scores depend on."""

    content: str
    seed: str
    label: int | None
    # A user's function may go by more than the text, so it is asked about every copy.
    place: int


def explain(
    model: Model,
    examples: Sequence[Example],
    name: str,
    settings: SaliencySettings,
    seed: int,
    *,
    for_label: str | Sequence[str | None] | None = None,
    function: Callable[..., Any] | None = None,
) -> list[Saliency]:
    """Score each example's words for `for_label`, or else for the prediction.

    `for_label` is one label for all examples, or one for each. `function` is a user's own method.
    """
    model = model.with_removal(settings.removal)
    classifier = model.classifier
    method = METHODS.get(name) or function_method(name, function or imported(name), model)
    labels = [for_label] * len(examples) if isinstance(for_label, str | None) else for_label
    keys = [
        _Key(
            example.content,
            seed_key(example, settings.seeded_by),
            classifier.labels.index(label) if label else None,
            0 if name in METHODS else place,
        )
        for place, (example, label) in enumerate(zip(examples, labels, strict=True))
    ]
    # Copies are explained once, and texts of one length share padding and populations.
    by_key = dict(zip(keys, examples, strict=True))
    distinct = sorted(by_key, key=lambda key: len(by_key[key].words))
    records, options = {}, settings.options(name)
    for start in range(0, len(distinct), method.examples_at_once):
        part = distinct[start : start + method.examples_at_once]
        texts = [by_key[key] for key in part]
        if method.first_pass:
            passes = method.first_pass(classifier, texts, [key.label for key in part])
        else:
            passes = _plain_pass(model, texts)
        tasks = [
            Task(
                classifier=classifier,
                removal=settings.removal,
                example=example,
                seen=classifier.words_seen(example),
                probabilities=row,
                label=predicted(classifier, row) if key.label is None else key.label,
                seed=(seed, key.seed),
                first_scores=first,
            )
            for key, example, (row, first) in zip(part, texts, passes, strict=True)
        ]
        found = method.explain(tasks, options)
        for key, task, scores in zip(part, tasks, found, strict=True):
            records[key] = _record(task, scores, name, method)
        progress.report(len(records) / len(distinct))
    return [replace(records[key], id=e.id) for key, e in zip(keys, examples, strict=True)]


def _plain_pass(model: Model, examples: Sequence[Example]) -> list[Pass]:
    unmasked = [Query(example, keep_all(example)[None]) for example in examples]
    return [Pass(row) for [row] in model.classifier.probabilities(unmasked, model.removal)]


def _record(task: Task, found: WordScores, name: str, method: Method) -> Saliency:
    scores, labels = found.scores, task.classifier.labels
    if not np.isfinite(scores).all():
        raise ModelError(f"{task.example.id}: the model gives {name} scores that are not finite.")
    has_unit = method.scale in ("probability", "log-odds")
    clear = clear_words(scores, found.diagnostics) if has_unit else scores != 0
    return Saliency(
        id=task.example.id,
        method=name,
        label=labels[task.prediction],
        for_label=labels[task.label],
        probabilities=dict(zip(labels, task.probabilities.tolist(), strict=True)),
        scores=tuple(scores.tolist()),
        first_seen=task.seen.start,
        ranking=found.ranking,
        signed=has_unit or bool((scores < 0).any()),
        unclear=tuple((task.seen.start + np.flatnonzero(~clear)).tolist()),
        mostly_noise=is_mostly_noise(scores, found.diagnostics),
        queries=found.queries,
        diagnostics=found.diagnostics,
    )
