"""How many of a ranking's words each measure of faithfulness shows or hides."""

from collections.abc import Collection

from absa.rationales.selection import rationale_size
from absa.settings.rationale import RationaleSettings

ASKING_METRICS = ("faithfulness", "rbo", "eraser")
_AOPC_THOUSANDTHS = (10, 50, 100, 200, 500)


def own_size(words: int, settings: RationaleSettings) -> int:
    return int(rationale_size(words, settings.thousandths, settings.rounding))


def rbo_sizes(words: int, settings: RationaleSettings) -> range:
    return range(1, max(own_size(words, settings), 1) + 1)


def aopc_sizes(words: int) -> list[int]:
    return [int(rationale_size(words, each, "up")) for each in _AOPC_THOUSANDTHS]


def probed_sizes(words: int, settings: RationaleSettings, metrics: Collection[str]) -> set[int]:
    sizes: dict[str, Collection[int]] = {
        "faithfulness": [own_size(words, settings)],
        "rbo": rbo_sizes(words, settings),
        "eraser": aopc_sizes(words),
    }
    return {size for name in metrics for size in sizes[name]}
