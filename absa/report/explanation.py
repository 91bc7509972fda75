"""One method's result for one text, with all that is needed to show it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from absa.records import Example, Indices, Saliency, Span


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Scores are for `label`, the model's prediction. A positive one speaks for it."""

    id: str
    text: str
    words: tuple[str, ...]
    offsets: tuple[Span, ...]
    aspect: str | None
    label: str
    probabilities: dict[str, float]
    method: str
    # One a word. None for the words that the model never saw.
    scores: tuple[float | None, ...]
    rationale: Indices
    queries: int
    truncated: bool
    diagnostics: Mapping[str, Any]
    gold_label: str | None
    human_rationales: tuple[Indices, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_html_(self) -> str:
        # Here, because that module needs this one.
        from absa.report.pages.html import notebook_html

        return notebook_html(cases=[[self]])


def explanation_of(example: Example, saliency: Saliency, rationale: Indices) -> Explanation:
    unseen = len(example.words) - len(saliency.scores)
    return Explanation(
        id=example.id,
        text=example.text,
        words=example.words,
        offsets=example.offsets,
        aspect=example.aspect,
        label=saliency.label,
        probabilities=dict(saliency.probabilities),
        method=saliency.method,
        scores=saliency.scores + (None,) * unseen,
        rationale=rationale,
        queries=saliency.queries,
        truncated=unseen > 0,
        diagnostics=dict(saliency.diagnostics),
        gold_label=example.label,
        human_rationales=example.rationales,
    )
