"""A user's own method: a function from a model and an example to a score a word."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from absa.base.errors import AbsaError
from absa.base.seeding import derive_seed
from absa.records import Example, Floats
from absa.saliency.task import Method, Task, WordScores

if TYPE_CHECKING:
    from absa.models.model import Model


def function_method(name: str, function: Callable[..., Any], model: "Model") -> Method:
    """A function with a parameter `label` or `seed` is told the label to score for, or a seed."""
    wanted = inspect.signature(function).parameters

    def explain(tasks: Sequence[Task], options: object) -> list[WordScores]:
        found = []
        for task in tasks:
            if task.label != task.probabilities.argmax() and "label" not in wanted:
                raise AbsaError(f"for_label needs a parameter `label` in the method '{name}'.")
            offered = {"label": model.labels[task.label], "seed": derive_seed(*task.seed)}
            given = function(model, task.example, **{k: offered[k] for k in offered if k in wanted})
            found.append(WordScores(seen_scores(given, task.example, task.seen, name), queries=1))
        return found

    return Method(explain, lambda options, words: words, scale="unknown")


def given_scores(
    name: str, given: Any, examples: Sequence[Example], places: Mapping[int, int]
) -> Callable[..., Any]:
    """Scores made elsewhere, as a method. `places` has each example's position, by its `id()`."""
    rows = list(given) if isinstance(given, Iterable) and not isinstance(given, Mapping) else []
    if len(rows) != len(examples):
        raise AbsaError(
            f"the scores '{name}' must be a list with an entry for each of the {len(examples)} "
            f"examples, and have {len(rows)}."
        )
    for row, example in zip(rows, examples, strict=True):
        seen_scores(row, example, range(0), name)
    return lambda model, example, label: rows[places[id(example)]]


def seen_scores(given: Any, example: Example, seen: range, name: str) -> Floats:
    """A word that the model never saw may have any score, or none."""
    wanted = (
        f"'{name}' must give a number for each of the {len(example.words)} words of {example.id}"
    )
    try:
        scores = np.array(given.tolist() if hasattr(given, "tolist") else given, dtype=float)
    except (TypeError, ValueError) as error:
        raise AbsaError(f"{wanted}, not {repr(given)[:60]}.") from error
    if scores.shape != (len(example.words),):
        raise AbsaError(
            f"{wanted}, not an array of shape {scores.shape}. "
            "`absa convert` and Example.words show how a text is split."
        )
    scores = scores[seen.start : seen.stop]
    if not np.isfinite(scores).all():
        raise AbsaError(f"{wanted}, and one of them is missing or not finite.")
    return scores
