"""A text cut into its words and the gaps between them, with a shade for each word."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from absa.results.explanation import Explanation

# Blue speaks for the label and orange against it: a pair that colour-blind readers can tell apart.
# Green is for scores with no sign. All are light enough for black text.
_HUES = {
    "for": ("#dbebf7", "#b3d4ee", "#85b9e2", "#559dd6"),
    "against": ("#fde8d2", "#facfa2", "#f6b26f", "#f0933a"),
    "size": ("#dff1e9", "#b7e0cf", "#86cbb0", "#52b58f"),
}
_DEEPEST = 4
SHADES = {f"{hue}{n}": colour for hue, each in _HUES.items() for n, colour in enumerate(each, 1)}
LEGEND = (
    "Blue speaks for the label and orange against it; green matters, either way. "
    "The rationale is underlined."
)


class Piece(NamedTuple):
    text: str
    # None for a gap.
    word: int | None = None
    # None for a word that the model never saw, too.
    score: float | None = None
    # A key of SHADES, or "" for none.
    shade: str = ""
    chosen: bool = False


def pieces(explanation: "Explanation") -> Iterator[Piece]:
    """Together they spell the text exactly. Only a clear effect is shaded."""
    text, clear, chosen = explanation.text, explanation.clear_scores(), set(explanation.rationale)
    largest = max((abs(score) for score in explanation.scores if score), default=1.0)
    at = 0
    for word, (start, end) in enumerate(explanation.offsets):
        yield Piece(text[at:start])
        depth = round(_DEEPEST * clear.get(word, 0) / largest)
        shade = f"{hue_of(depth, explanation.signed)}{abs(depth)}" if depth else ""
        yield Piece(text[start:end], word, explanation.scores[word], shade, word in chosen)
        at = end
    yield Piece(text[at:])


def hue_of(score: float, signed: bool) -> str:
    return "size" if not signed else "for" if score > 0 else "against"


def baselines_last(case: "Iterable[Explanation]") -> "list[Explanation]":
    """Random scores explain nothing, so they are not what a reader should meet first."""
    return sorted(case, key=lambda each: each.method.partition("+")[0] == "random")
