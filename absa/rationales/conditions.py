"""Work out which words each retraining condition leaves visible."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from absa.base.seeding import generator
from absa.data.words import join_words
from absa.records import Example, Indices, KeptWords
from absa.settings.names import Condition

# Stands for every word under a pattern condition. Any vocabulary has it, and it tells nothing.
_BLANK = "x"


def kept_words(
    condition: Condition,
    examples: Sequence[Example],
    by_method: Mapping[str, Indices],
    seen: Mapping[str, range],
    seed: int,
) -> list[KeptWords]:
    """Return the words of each example that the condition leaves visible.

    For each example's id, `by_method` has the words that the condition's method chose, and `seen`
    has those that the model takes in.
    """
    chosen: Sequence[Collection[int]]
    if condition.method is not None:
        chosen = [by_method[example.id] for example in examples]
    elif condition.human == "human":
        chosen = [example.human for example in examples]
    elif condition.human == "union":
        chosen = _unions(examples)
    else:
        chosen = [() for _ in examples]
    if condition.matched:
        chosen = [
            _random_words(seen[e.id], words, generator("matched", seed, e.id))
            for e, words in zip(examples, chosen, strict=True)
        ]
    # Full is what is left when no word is dropped, and none when no word is kept.
    keeps = condition.action in ("keep", "pattern", "none")
    found = []
    for example, words in zip(examples, chosen, strict=True):
        every_word = set(range(len(example.words)))
        kept = every_word.intersection(words) if keeps else every_word.difference(words)
        found.append(KeptWords(id=example.id, kept=tuple(sorted(kept))))
    return found


def blanked(example: Example) -> Example:
    """Replace every word with the same blank, so that a mask shows only its own pattern."""
    words = (_BLANK,) * len(example.words)
    text, offsets = join_words(words)
    return replace(example, text=text, words=words, offsets=offsets)


def _random_words(seen: range, like: Collection[int], random: np.random.Generator) -> list[int]:
    count = sum(word in seen for word in like)
    return [seen[place] for place in random.permutation(len(seen))[:count]]


def _unions(examples: Sequence[Example]) -> list[set[int]]:
    unions: dict[tuple[str, tuple[str, ...]], set[int]] = defaultdict(set)
    for example in examples:
        unions[example.sentence, example.words] |= example.human
    return [unions[example.sentence, example.words] for example in examples]
