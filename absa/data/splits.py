"""Dev splits, folds and samples. Each moves whole sentences, so that none is on both sides."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from absa.base.seeding import derive_seed
from absa.data.words import by_text
from absa.records import Example


def dev_ids(examples: Sequence[Example], share: float, seed: int) -> list[str]:
    """Stratified by domain and label; sentences with several opinions are a stratum a domain."""
    strata = defaultdict(list)
    for sentence in _shuffled_sentences(examples, "dev", seed):
        domain = min(example.domain or "" for example in sentence)
        strata[domain, sentence[0].label if len(sentence) == 1 else None].append(sentence)
    dev: set[str] = set()
    for sentences in strata.values():
        # In exact fractions: 0.7 * 10 must not fall short of 7.
        room = math.floor((1 - Fraction(str(share))) * sum(map(len, sentences)))
        for sentence in sentences:
            if room <= 0:
                dev.update(example.id for example in sentence)
            room -= len(sentence)
    return [example.id for example in examples if example.id in dev]


def folds(keys: Iterable[str], count: int, seed: int) -> dict[str, int]:
    """Deal sentences, given by their `text_key`, into folds of equal size."""
    order = sorted(keys, key=lambda key: (derive_seed("fold", seed, key), key))
    return {key: position % count for position, key in enumerate(order)}


def sample(examples: Sequence[Example], limit: int | None, *, balanced: bool) -> list[Example]:
    """At most `limit` examples, the same for every seed; if balanced, as many of each label."""
    sizes = Counter(example.label for example in examples)
    total = len(examples) if limit is None else limit
    per_label = min(total // len(sizes), *sizes.values()) if balanced else total
    taken: Counter[str | None] = Counter()
    chosen: set[str] = set()
    for sentence in _shuffled_sentences(examples, "sample", 0):
        after = taken + Counter(example.label for example in sentence)
        if after.total() <= total and max(after.values()) <= per_label:
            taken = after
            chosen.update(example.id for example in sentence)
    return [example for example in examples if example.id in chosen]


def _shuffled_sentences(examples: Sequence[Example], use: str, seed: int) -> list[list[Example]]:
    sentences = by_text(examples)
    return [sentences[k] for k in sorted(sentences, key=lambda k: (derive_seed(use, seed, k), k))]
