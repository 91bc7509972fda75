"""A text cut into its words and the gaps between them, with a shade for each word."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from absa.records import Span

# Blue speaks for the label and orange against it: a pair that colour-blind readers can tell apart.
# All are light enough for black text.
SHADES = {
    -4: "#f0933a", -3: "#f6b26f", -2: "#facfa2", -1: "#fde8d2",
    1: "#dbebf7", 2: "#b3d4ee", 3: "#85b9e2", 4: "#559dd6",
}  # fmt: skip
_DEEPEST = max(SHADES)


class Piece(NamedTuple):
    text: str
    is_word: bool = False
    # None for a gap, and for a word that the model never saw.
    score: float | None = None
    # A key of SHADES, or 0 for none.
    shade: int = 0
    chosen: bool = False


def pieces(
    text: str, offsets: Sequence[Span], scores: Sequence[float | None], chosen: Collection[int]
) -> Iterator[Piece]:
    """Together they spell the text exactly. Shades are relative to the text's largest score."""
    largest = max((abs(score) for score in scores if score), default=1.0)
    at = 0
    for index, ((start, end), score) in enumerate(zip(offsets, scores, strict=True)):
        yield Piece(text[at:start])
        shade = round(_DEEPEST * (score or 0) / largest)
        yield Piece(text[start:end], True, score, shade, index in chosen)
        at = end
    yield Piece(text[at:])
