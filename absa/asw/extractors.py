"""This table lists the extractors by the `kind` of their settings."""

from collections.abc import Callable
from typing import Any, NamedTuple

from absa.asw import dependency, span_aste, tagger
from absa.asw.interface import ExtractionPlan, ExtractionTask


class Extractor(NamedTuple):
    plan: Callable[[Any, ExtractionTask], ExtractionPlan]
    # For data other than the `train` and `dev` sets of its settings. See `dependency.prepare`.
    prepare: Callable[..., dict[str, Any]] | None = None


EXTRACTORS = {
    "dependency": Extractor(dependency.plan, dependency.prepare),
    "span-aste": Extractor(span_aste.plan),
    "tagger": Extractor(tagger.plan),
}
