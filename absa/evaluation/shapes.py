"""What rationales look like: their spans, their lengths and their words."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from absa.rationales.spans import spans
from absa.records import Example

SPAN_BINS = ("0", "1", "2", "3", "4+")
BUCKETS = ("both", "method_only", "human_only", "neither")


def span_shares(rationales: Sequence[Collection[int]]) -> dict[str, float]:
    """The percentage of rationales in each of SPAN_BINS."""
    counts = Counter(min(len(spans(words)), len(SPAN_BINS) - 1) for words in rationales)
    return {name: round(100 * counts[i] / len(rationales), 2) for i, name in enumerate(SPAN_BINS)}


def length_histogram(examples: Iterable[Example]) -> list[int]:
    """Human rationales by tenths of their sentence. The eleventh bin is the whole sentence."""
    counts = Counter(10 * len(example.human) // len(example.words) for example in examples)
    return [counts[tenths] for tenths in range(11)]


def word_buckets(chosen: Iterable[tuple[Example, Collection[int]]]) -> dict[str, Counter[str]]:
    """Count each word, case and all, by whether people and the method chose it."""
    buckets: dict[str, Counter[str]] = {name: Counter() for name in BUCKETS}
    for example, rationale in chosen:
        human = example.human
        for index, word in enumerate(example.words):
            buckets[BUCKETS[2 * (index not in rationale) + (index not in human)]][word] += 1
    return buckets
