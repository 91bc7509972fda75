"""What a kind of selector is."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from absa.rationales.ranking import Ranked

if TYPE_CHECKING:
    from absa.models.model import Model
    from absa.rationales.selector import Selector


class Rule(NamedTuple):
    # The number of words for each text. It gets the model only if it `asks_model`.
    sizes: Callable[[Sequence[Ranked], "Selector", "Model | None"], list[int]]
    # The default of its `value`, and the most that it can be. None if it takes none.
    values: tuple[float, float] | None = None
    # What `tune` picks from.
    candidates: Sequence[float] = ()
    # Otherwise only words with a clear effect are kept.
    keeps_count: bool = False
    asks_model: bool = False
    learns: bool = False
