"""A user's function from texts to probabilities, behind the Classifier protocol."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from absa.base.errors import AbsaError
from absa.models.classifier import ModelError, Query, by_query
from absa.models.labels import merged
from absa.models.loading.options import Options
from absa.models.masked_text import masked_texts
from absa.models.model import Model
from absa.records import Example, Floats
from absa.settings.models import Removal

_TEXTS_A_CALL = 256
_WANTED = "the function must return a row of probabilities for each text, one per label"


def function_model(function: Callable[..., Any], options: Options) -> Model:
    if options.question is not None or options.question_first is not None:
        raise AbsaError(
            "a question does not apply to a function. To pass it the aspects, give it a "
            "parameter called `aspects`."
        )
    options.allow("a function", "labels", "mask_token", "multi_label")
    multi_label = bool(options.multi_label)
    classifier = FunctionClassifier(function, options.labels, options.mask_token, multi_label)
    name = getattr(function, "__name__", type(function).__name__)
    can_mask = options.mask_token is not None
    return Model(
        name,
        classifier,
        can_mask,
        "mask" if can_mask else "delete",
        "optional" if classifier.takes_aspects else "no parameter",
        {
            "source": name,
            "outputs": options.labels and list(options.labels),
            "multi_label": multi_label,
            "mask_token": options.mask_token,
        },
    )


class FunctionClassifier:
    """Without names for its outputs, the function's first answer settles how many there are."""

    def __init__(
        self,
        function: Callable[..., Any],
        names: Sequence[str] | None,
        mask_token: str | None,
        multi_label: bool = False,
    ) -> None:
        self._columns = {} if names is None else merged(names, may_repeat=not multi_label)
        self._function, self._mask_token, self._multi_label = function, mask_token, multi_label
        try:
            self.takes_aspects = "aspects" in inspect.signature(function).parameters
        except ValueError:
            # Some compiled functions do not describe their parameters.
            self.takes_aspects = False

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._columns)

    def words_seen(self, example: Example) -> range:
        return range(len(example.words))

    def probabilities(self, queries: Sequence[Query], removal: Removal) -> list[Floats]:
        token = self._mask_token if removal == "mask" else None
        rows: Iterator[tuple[str, str | None]] = (
            (text, example.aspect)
            for example, masks in queries
            for text in masked_texts(example, masks, token)
        )
        answers = []
        while part := list(islice(rows, _TEXTS_A_CALL)):
            texts, aspects = map(list, zip(*part, strict=True))
            told = {"aspects": aspects} if self.takes_aspects else {}
            try:
                given = self._function(texts, **told)
            except Exception as error:
                raise ModelError.from_cause("the model", error) from error
            found = self._checked(given, len(part))
            sums = [found[:, columns].sum(axis=1) for columns in self._columns.values()]
            answers.append(np.stack(sums, axis=1).clip(max=1))
        return by_query(np.concatenate(answers or [np.empty((0, len(self.labels)))]), queries)

    def _checked(self, given: Any, count: int) -> Floats:
        try:
            rows = np.array(given.tolist() if hasattr(given, "tolist") else given, dtype=float)
        except (TypeError, ValueError) as error:
            raise AbsaError(f"{_WANTED}, not {repr(given)[:60]}.") from error
        if not self._columns and rows.ndim == 2:
            self._columns = merged([f"LABEL_{index}" for index in range(max(rows.shape[1], 2))])
        shape = (count, sum(map(len, self._columns.values())) or 2)
        if rows.shape != shape:
            raise AbsaError(f"{_WANTED}: here of shape {shape}, not {rows.shape}.")
        inside = ((rows >= 0) & (rows <= 1)).all(axis=1)
        if not inside.all():
            row = rows[~inside][0]
            advice = " If these are logits, take their softmax." if np.isfinite(row).all() else ""
            raise ModelError(f"{_WANTED}. {row.tolist()} does not lie between 0 and 1.{advice}")
        # The slack is for probabilities that were rounded, or computed in half precision.
        whole = abs(rows.sum(axis=1) - 1) < 0.02
        if not (self._multi_label or whole.all()):
            raise ModelError(
                f"{_WANTED}. {rows[~whole][0].tolist()} does not sum to 1. If these are logits, "
                "take their softmax. If several labels can hold, give multi_label=True."
            )
        return rows
