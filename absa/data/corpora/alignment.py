"""Carrying opinion phrases from one edition of a corpus over to another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches

from absa.data.reading import Reading
from absa.data.words import by_text, letters_of, text_key
from absa.records import Example, Indices

# High enough to admit corrected typos and no other sentence.
_SAME_SENTENCE = 0.9


def attach_phrases(opinions: Sequence[Example], quads: Sequence[Example]) -> Reading:
    """Give each opinion that has no rationale yet the phrases of its quadruples, if any."""
    reading = Reading()
    quads_of = _match_sentences(opinions, quads, reading)
    siblings = defaultdict(list)
    for opinion in opinions:
        siblings[opinion.sentence].append(opinion)
    for opinion in opinions:
        phrase: Indices = ()
        if not opinion.rationales:
            candidates = quads_of.get(text_key(opinion.text), [])
            phrase = _phrase(opinion, siblings[opinion.sentence], candidates)
        reading.counts["opinions_given_a_phrase"] += bool(phrase)
        reading.examples.append(replace(opinion, rationales=(phrase,)) if phrase else opinion)
    return reading


def _match_sentences(
    opinions: Sequence[Example], quads: Sequence[Example], reading: Reading
) -> dict[str, list[Example]]:
    opinions_of, quads_of = by_text(opinions), by_text(quads)
    matched = {key: found for key, found in quads_of.items() if key in opinions_of}
    free = sorted(opinions_of.keys() - matched.keys())
    for key, found in quads_of.items():
        if key not in opinions_of:
            close = get_close_matches(key, free, n=1, cutoff=_SAME_SENTENCE)
            kind = "sentences_matched_fuzzily" if close else "sentences_unaligned"
            reading.flag(kind, f"line {found[0].sentence}")
            if close:
                matched[close[0]] = found
                free.remove(close[0])
    aligned = {
        id(quad)
        for key, found in matched.items()
        for quad in found
        if any(_same_opinion(opinion, quad) for opinion in opinions_of[key])
    }
    for quad in quads:
        if id(quad) not in aligned:
            reading.flag("quadruples_unaligned", f"line {quad.sentence}")
    return matched


def _same_opinion(first: Example, second: Example) -> bool:
    return (first.aspect, first.label) == (second.aspect, second.label)


def _phrase(opinion: Example, siblings: Sequence[Example], quads: Sequence[Example]) -> Indices:
    """Prefer the quadruples with the opinion's target, then those that no sibling has claimed."""
    alike = [quad for quad in quads if quad.rationales and _same_opinion(opinion, quad)]
    claimed = {_target_key(other) for other in siblings if _same_opinion(opinion, other)}
    chosen = (
        [quad for quad in alike if _target_key(quad) == _target_key(opinion)]
        or [quad for quad in alike if _target_key(quad) not in claimed]
        or alike
    )
    return tuple(sorted({i for quad in chosen for i in _transfer(quad, opinion)}))


def _target_key(example: Example) -> str:
    return text_key("".join(example.words[i] for i in example.target))


def _transfer(source: Example, destination: Example) -> set[int]:
    """The destination's words that spell the source's rationale."""
    letters, owner = letters_of(source.words)
    other_letters, other_owner = letters_of(destination.words)
    blocks = SequenceMatcher(None, letters, other_letters, autojunk=False).get_matching_blocks()
    marked = source.human
    return {
        other_owner[other_start + step]
        for start, other_start, size in blocks
        for step in range(size)
        if owner[start + step] in marked
    }
