"""Make dev splits, folds and samples. Each moves whole sentences, so none is on both sides."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain

from absa.base.seeding import derive_seed
from absa.data.words import by_text, text_key
from absa.records import Example

# The paper's rounding stands while it misses the share by this part of it, or by this many items.
_TOLERANCE = Fraction(1, 10)
_TOLERATED_ITEMS = Fraction(3)
_Stratum = list[list[Example]]


def dev_ids(examples: Sequence[Example], share: float, seed: int) -> list[str]:
    """Choose the ids of a dev set, stratified by domain and label.

    In each domain, the sentences with several opinions form a stratum of their own.
    """
    strata = defaultdict(list)
    for sentence in _shuffled_sentences(examples, "dev", seed):
        domain = min(example.domain or "" for example in sentence)
        strata[domain, sentence[0].label if len(sentence) == 1 else None].append(sentence)
    # In exact fractions: 0.7 * 10 must not fall short of 7.
    exact = Fraction(str(share))
    dev = {e.id for stratum in strata.values() for e in _rounded_alone(stratum, exact)}
    wanted = exact * len(examples)
    if abs(len(dev) - wanted) > max(_TOLERANCE * wanted, _TOLERATED_ITEMS):
        by_label = sorted(strata, key=lambda key: key[1] or "")
        dev = {e.id for e in _rounded_together((strata[key] for key in by_label), exact)}
    return [example.id for example in examples if example.id in dev]


def _rounded_alone(stratum: _Stratum, share: Fraction) -> Iterator[Example]:
    """Yield what is left once training has its share, rounded down, as in the paper."""
    room = math.floor((1 - share) * sum(map(len, stratum)))
    for sentence in stratum:
        if room <= 0:
            yield from sentence
        room -= len(sentence)


def _rounded_together(strata: Iterable[_Stratum], share: Fraction) -> Iterator[Example]:
    """Take a systematic sample, which carries each stratum's remainder over to the next."""
    shortfall = Fraction(0)
    for sentence in chain.from_iterable(strata):
        if shortfall > 0:
            yield from sentence
            shortfall -= len(sentence)
        shortfall += share * len(sentence)


def folds(keys: Iterable[str], count: int, seed: int) -> dict[str, int]:
    """Deal sentences, given by their `text_key`, into folds of equal size."""
    order = sorted(keys, key=lambda key: (derive_seed("fold", seed, key), key))
    return {key: position % count for position, key in enumerate(order)}


def fold_splits(
    train: Sequence[Example], test: Sequence[Example], count: int, seed: int
) -> Iterator[tuple[list[Example], list[Example]]]:
    """Yield each fold of the training set, after all the items of both sets that are outside it."""
    fold_of = folds(by_text(train), count, seed)
    for number in sorted(set(fold_of.values())):
        inside = {e.id for e in (*train, *test) if fold_of.get(text_key(e.text)) == number}
        yield (
            [example for example in (*train, *test) if example.id not in inside],
            [example for example in train if example.id in inside],
        )


def sample(examples: Sequence[Example], limit: int | None, *, balanced: bool) -> list[Example]:
    """Take at most `limit` examples, whatever the seed. If balanced, take as many of each label."""
    sizes = Counter(example.label for example in examples)
    total = len(examples) if limit is None else limit
    per_label = min(total // len(sizes), *sizes.values()) if balanced else total
    taken: Counter[str | None] = Counter()
    chosen: set[str] = set()
    sentences = _shuffled_sentences(examples, "sample", 0)
    if balanced:
        # Or a common label fills up, and shuts out the rare ones that share its sentences.
        sentences.sort(key=lambda sentence: min(sizes[example.label] for example in sentence))
    for sentence in sentences:
        after = taken + Counter(example.label for example in sentence)
        if after.total() <= total and max(after.values()) <= per_label:
            taken = after
            chosen.update(example.id for example in sentence)
    return [example for example in examples if example.id in chosen]


def _shuffled_sentences(examples: Sequence[Example], use: str, seed: int) -> list[list[Example]]:
    sentences = by_text(examples)
    return [sentences[k] for k in sorted(sentences, key=lambda k: (derive_seed(use, seed, k), k))]
