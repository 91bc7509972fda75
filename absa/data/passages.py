"""Cutting a review into sentences, and finding the passage that holds an opinion."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from absa.records import Example, Indices

_STOPS = set(".!?…。！？")
_CLOSERS = set("\"')]”’")
_ABBREVIATIONS = {"mr", "mrs", "ms", "dr", "st", "vs", "e", "g", "i.e", "approx"}
CONTRASTS = frozenset({"but", "although", "though", "while", "whereas", "yet", "however"})
# A longer run of words with no full stop is cut, so that any encoder takes each passage whole.
MOST_WORDS = 80


def sentences(example: Example) -> list[range]:
    """Return the words of each sentence. A stop or a line break ends one."""
    starts = [0]
    for word in range(1, len(example.words)):
        if _starts_sentence(example, word):
            starts.append(word)
        elif word - starts[-1] == MOST_WORDS:
            second_half = range(word - MOST_WORDS // 2, word)
            commas = [each for each in second_half if example.words[each] in ",;"]
            starts.append(commas[-1] + 1 if commas else word)
    return [range(*ends) for ends in pairwise([*starts, len(example.words)])]


def _starts_sentence(example: Example, word: int) -> bool:
    words, offsets = example.words, example.offsets
    gap = example.text[offsets[word - 1][1] : offsets[word][0]]
    if "\n" in gap or words[word - 1].lower().startswith("<br"):
        return True
    if set(words[word]) <= _STOPS or (words[word] in _CLOSERS and not gap):
        return False
    last = word - 2 if words[word - 1] in _CLOSERS and word > 1 else word - 1
    is_abbreviated = words[last] == "." and last > 0 and words[last - 1].lower() in _ABBREVIATIONS
    return set(words[last]) <= _STOPS and not is_abbreviated


def passage(
    words: Sequence[str], parts: Sequence[range], target: Indices, opinion: Indices
) -> range:
    """Return the sentences among `parts` that hold an opinion's target and words.

    With no target to tell a classifier which opinion is meant, it also ends at a word like "but".
    """
    first, last = min(target + opinion), max(target + opinion)
    start = next(part.start for part in parts if first in part)
    stop = next(part.stop for part in parts if last in part)
    if not target:
        turns = [word for word in range(start, stop) if words[word].lower() in CONTRASTS]
        start = max([start, *(word for word in turns if word <= first)])
        stop = min([stop, *(word for word in turns if word > last)])
    return range(start, stop)


def excerpt(example: Example, words: range) -> Example:
    """Return an example that has only these words, which then count from 0."""
    start, end = example.offsets[words[0]][0], example.offsets[words[-1]][1]

    def inside(indices: Indices) -> Indices:
        return tuple(word - words.start for word in indices if word in words)

    return replace(
        example,
        text=example.text[start:end],
        words=example.words[words.start : words.stop],
        offsets=tuple((a - start, b - start) for a, b in example.offsets[words.start : words.stop]),
        target=inside(example.target),
        rationales=tuple(map(inside, example.rationales)),
    )


def opinion_passages(opinions: Iterable[Example]) -> list[Example]:
    """Cut each opinion to its passage. Those that then say the same are merged into one."""
    merged: dict[tuple[str, range, Indices, str | None, str | None], Example] = {}
    for opinion in opinions:
        words = range(len(opinion.words))
        if opinion.target or opinion.human:
            words = passage(opinion.words, sentences(opinion), opinion.target, tuple(opinion.human))
        cut = excerpt(opinion, words)
        key = (opinion.sentence, words, cut.target, cut.aspect, cut.label)
        first = merged.get(key, replace(cut, sentence=f"{cut.sentence}:{words.start}"))
        marked = tuple(sorted(first.human | cut.human))
        merged[key] = replace(first, rationales=(marked,)) if marked else first
    return [*merged.values()]
