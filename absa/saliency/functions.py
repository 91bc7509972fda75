"""A user's own function, from a model and an example to word scores, can serve as a method."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from absa.base.errors import AbsaError
from absa.base.plugins import check_parameters
from absa.base.seeding import derive_seed
from absa.models.classifier import Classifier, ModelError, Query
from absa.records import Example, Floats
from absa.saliency.task import Method, Task, WordScores
from absa.settings.models import Removal

if TYPE_CHECKING:
    from absa.models.model import Model


class _Counting:
    """This wrapper counts the rows that a classifier is asked about."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier, self.labels, self.rows = classifier, classifier.labels, 0

    def words_seen(self, example: Example) -> range:
        return self._classifier.words_seen(example)

    def probabilities(self, queries: Sequence[Query], removal: Removal) -> list[Floats]:
        self.rows += sum(len(query.masks) for query in queries)
        return self._classifier.probabilities(queries, removal)


def function_method(name: str, function: Callable[..., Any], model: "Model") -> Method:
    """Make a method of a user's function.

    If the function has a parameter `label` or `seed`, it is given the label to score for, or a
    seed.
    """
    who = f"the method '{name}'"
    wanted = check_parameters(function, who, "model", "example", optional=("label", "seed"))

    def explain(tasks: Sequence[Task], options: object) -> list[WordScores]:
        [task], counting = tasks, _Counting(model.classifier)
        if task.label != task.prediction and "label" not in wanted:
            raise AbsaError(f"for_label needs a parameter `label` in {who}.")
        offered = {"label": model.labels[task.label], "seed": derive_seed(*task.seed)}
        try:
            given = function(
                replace(model, classifier=counting), task.example, **{k: offered[k] for k in wanted}
            )
        except ModelError:
            raise
        except Exception as error:
            raise ModelError.from_cause(who, error) from error
        return [WordScores(seen_scores(given, task.example, task.seen, name), 1 + counting.rows)]

    return Method(explain, lambda options, words: words, scale="unknown")


def given_scores(
    name: str, given: Any, examples: Sequence[Example], places: Mapping[int, int]
) -> Callable[..., Any]:
    """Check scores that were made elsewhere, and return a function that looks them up.

    `places` maps each example's `id()` to its position.
    """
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
    """Check a user's scores, and return those of the words that the model saw.

    Any other word may have any score, or none.
    """
    wanted = (
        f"'{name}' must give a number for each of the {len(example.words)} words of {example.id}"
    )
    try:
        scores = np.array(given.tolist() if hasattr(given, "tolist") else given, dtype=float)
    except (TypeError, ValueError) as error:
        raise ModelError(f"{wanted}, not {repr(given)[:60]}.") from error
    if scores.shape != (len(example.words),):
        raise ModelError(
            f"{wanted}, not an array of shape {scores.shape}. "
            "`absa convert` and Example.words show how a text is split."
        )
    scores = scores[seen.start : seen.stop]
    if not np.isfinite(scores).all():
        raise ModelError(f"{wanted}, and one of them is missing or not finite.")
    return scores
