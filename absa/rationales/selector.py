"""A way to choose how many words each text's rationale has, with no gold in view."""

from dataclasses import dataclass

from absa.rationales.fitted import WordModel, best_size
from absa.rationales.ranked import Ranked
from absa.rationales.selection import rationale_size
from absa.records import Example, Indices, Saliency
from absa.settings.rationale import Ranking, SelectorKind, SelectorSettings


@dataclass(frozen=True, kw_only=True)
class Selector:
    """All that it needs, so that it can be stored and used elsewhere unchanged."""

    kind: SelectorKind
    # A percentage for fixed, a share for threshold and sufficient, the cut for fitted.
    value: float
    span_cost: float
    ranking: Ranking
    word_model: WordModel | None = None

    def ranked(self, example: Example, saliency: Saliency) -> Ranked:
        return Ranked(example, saliency, self.ranking)

    def choose(self, ranked: Ranked) -> Indices:
        return ranked.top(self._size(ranked), self.span_cost)

    def _size(self, ranked: Ranked) -> int:
        if self.kind == "fixed":
            return int(rationale_size(len(ranked), round(10 * self.value), self.ranking.rounding))
        if self.kind == "threshold":
            return ranked.above(self.value)
        if self.kind == "elbow":
            return ranked.elbow()
        assert self.word_model is not None, "a sufficient rationale is found by asking the model"
        return best_size(self.word_model.chances(ranked), self.value)


def as_given(settings: SelectorSettings, ranking: Ranking) -> Selector:
    """Before any fitting."""
    return Selector(
        kind=settings.kind,
        value=settings.value_or_default,
        span_cost=settings.span_cost,
        ranking=Ranking(rounding=ranking.rounding, sign=ranking.sign, ties=ranking.ties),
    )
