"""How well a saliency method finds the planted words."""

from collections.abc import Iterator, Sequence
from typing import Any

from absa.models.model import Model
from absa.planted.planting import Marked
from absa.rationales.ranking import Ranked
from absa.saliency.methods import SaliencySettings
from absa.saliency.scoring import explain
from absa.settings.rationale import Ranking

# Under "earlier", a method that scores all words alike would profit from their places.
_RANKING = Ranking(ties="random")


def ranks(
    model: Model,
    texts: Sequence[Marked],
    method: str,
    function: Any,
    settings: SaliencySettings,
    seed: int,
) -> Iterator[dict[str, float]]:
    """For k planted words: their share of the top k, and how far down the last of them stands."""
    examples = [each.example for each in texts]
    records = explain(model, examples, method, settings, seed, function=function)
    for (example, planted), record in zip(texts, records, strict=True):
        order = Ranked(example, record, _RANKING).order
        places = [order.index(word) for word in planted]
        precision = 100 * sum(place < len(planted) for place in places) / len(planted)
        yield {"precision": precision, "rank": max(places) + 1}
