"""The words that each retraining condition leaves visible."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from absa.rationales.selection import top_words
from absa.records import Example, Indices, KeptWords
from absa.settings.names import Condition
from absa.settings.rationale import Rounding


def kept_words(
    condition: Condition,
    examples: Sequence[Example],
    rankings: Mapping[str, Indices],
    rounding: Rounding,
) -> list[KeptWords]:
    """`rankings`, by example id, are those of the condition's method. Drop is keep's complement."""
    chosen: Sequence[Collection[int]]
    if condition.thousandths is not None:
        chosen = [top_words(rankings[e.id], condition.thousandths, rounding) for e in examples]
    elif condition.human == "human":
        chosen = [example.human for example in examples]
    elif condition.human == "union":
        chosen = _unions(examples)
    else:
        chosen = [() for _ in examples]
    # Full is what is left when no word is dropped, and none when no word is kept.
    keep = condition.action in ("keep", "none")
    return [
        KeptWords(id=e.id, kept=tuple(i for i in range(len(e.words)) if (i in words) == keep))
        for e, words in zip(examples, chosen, strict=True)
    ]


def _unions(examples: Sequence[Example]) -> list[set[int]]:
    unions: dict[tuple[str, tuple[str, ...]], set[int]] = defaultdict(set)
    for example in examples:
        unions[example.sentence, example.words] |= example.human
    return [unions[example.sentence, example.words] for example in examples]
