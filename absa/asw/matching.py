"""Find which of a text's groups are about the aspect that the classifier is asked about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from absa.data.words import find_phrase
from absa.records import Example, Extraction, Floats, Group

# Phrases to vectors of length 1.
Embed = Callable[[Sequence[str]], Floats]


def about_the_aspect(
    examples: Sequence[Example], extractions: Sequence[Extraction], embed: Embed
) -> list[Extraction]:
    """Keep the groups that name the aspect, or else the one closest to it in meaning.

    Other groups with the same aspect words stay too. An example with no aspect keeps them all.
    """
    unnamed = {
        place: [_name(example.aspect), *(_phrase(example, g) for g in found.groups)]
        for place, (example, found) in enumerate(zip(examples, extractions, strict=True))
        if example.aspect and len(found.groups) > 1 and not _naming(example, found.groups)
    }
    phrases = sorted({phrase for case in unnamed.values() for phrase in case})
    vectors = dict(zip(phrases, embed(phrases), strict=True)) if phrases else {}
    matched = []
    for place, (example, found) in enumerate(zip(examples, extractions, strict=True)):
        groups = _naming(example, found.groups) or found.groups
        if place in unnamed:
            name, *candidates = (vectors[phrase] for phrase in unnamed[place])
            best = groups[int(np.argmax(np.array(candidates) @ name))]
            groups = tuple(g for g in groups if g == best or set(g.aspect) & set(best.aspect))
        matched.append(replace(found, groups=groups))
    return matched


def _naming(example: Example, groups: Sequence[Group]) -> tuple[Group, ...]:
    places = find_phrase(example.words, example.aspect or "")
    named = {word for place in places for word in place}
    return tuple(group for group in groups if named.intersection(group.aspect))


def _name(aspect: str) -> str:
    """Turn a category such as SERVICE#GENERAL into words, without the attribute GENERAL."""
    return re.sub("[#_]", " ", aspect.lower().removesuffix("#general"))


def _phrase(example: Example, group: Group) -> str:
    return " ".join(example.words[word] for word in sorted({*group.aspect, *group.opinion}))
