"""Find the opinions of a whole review: each one's target, and the passage that holds it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from absa.asw.bio import ASPECT, OPINION, tagged_spans
from absa.asw.matching import Embed
from absa.data.passages import excerpt, passage, sentences
from absa.models.classifier import ModelError
from absa.models.networks.tagger import Tagger
from absa.records import Example, Indices

# The tagger reads whole sentences, up to about twice the length of the reviews it learnt from.
_WORDS_AT_ONCE = 120
# The cosine from which two targets are one: flavor and flavour, but not yet tea and coffee.
_ALIKE = 0.75


class Mention(NamedTuple):
    """One opinion, as a classifier is asked about it."""

    # Its text is the passage, and its aspect is the target, if there is one.
    example: Example
    # Where the passage starts in the review's text.
    start: int
    # The passage's opinion phrases, whichever target they are about.
    phrases: list[Indices]


def find_mentions(tagger: Tagger, reviews: Sequence[Example]) -> list[list[Mention]]:
    return [
        [_mention(review, tags, *place) for place in opinion_places(review, tags)]
        for review, tags in zip(reviews, review_tags(tagger, reviews), strict=True)
    ]


def review_tags(tagger: Tagger, reviews: Sequence[Example]) -> list[list[int]]:
    """Tag every word of each review, however long it is."""
    parts = [[excerpt(review, words) for words in _parts(review)] for review in reviews]
    flat = [part for own in parts for part in own]
    for part in flat:
        if tagger.example_tokenizer.tokenize(part).words_seen < len(part.words):
            raise ModelError(
                f"{len(part.words)} of its words take more tokens than the model reads"
            )
    tags = iter(tagger.tag(flat))
    return [[tag for _ in own for tag in next(tags)] for own in parts]


def _parts(review: Example) -> Iterator[range]:
    start = 0
    for sentence in sentences(review):
        if sentence.stop - start > _WORDS_AT_ONCE:
            yield range(start, sentence.start)
            start = sentence.start
    yield range(start, len(review.words))


def opinion_places(review: Example, tags: Sequence[int]) -> list[tuple[range, Indices]]:
    """Return each opinion's passage and target, in the order of the text.

    Opinion words count as an opinion of their own where their passage holds no target.
    """
    places: list[tuple[range, Indices]] = []
    for sentence in sentences(review):
        own = tags[sentence.start : sentence.stop]
        targets, phrases = (
            [tuple(sentence.start + word for word in span) for span in tagged_spans(own, kind)]
            for kind in (ASPECT, OPINION)
        )
        found = {(sentence, target): target[0] for target in targets}
        for phrase in phrases:
            words = passage(review.words, [sentence], (), phrase)
            if not any(target[0] in words for target in targets):
                found.setdefault((words, ()), phrase[0])
        places += sorted(found, key=found.__getitem__)
    return places


def _mention(review: Example, tags: Sequence[int], words: range, target: Indices) -> Mention:
    aspect = excerpt(review, range(target[0], target[-1] + 1)).text if target else None
    asked = replace(review, aspect=aspect, target=target, label=None, rationales=())
    phrases = tagged_spans(tags[words.start : words.stop], OPINION)
    return Mention(excerpt(asked, words), review.offsets[words.start][0], phrases)


def like_targets(targets: Sequence[str], embed: Embed) -> dict[str, str]:
    """Map each target to its group's name: a commoner target that means much the same."""
    spellings = {target: " ".join(target.lower().split()) for target in targets}
    known = set(spellings.values())
    for target, plural in spellings.items():
        if plural.removesuffix("s") in known:
            spellings[target] = plural.removesuffix("s")
    counts = Counter(spellings[target] for target in targets)
    names = sorted(counts, key=lambda name: (-counts[name], len(name), name))
    vectors = embed(names)
    leaders, group_of = np.zeros(len(names), dtype=bool), {}
    for place, name in enumerate(names):
        likeness = np.where(leaders, vectors @ vectors[place], 0)
        leaders[place] = likeness.max() < _ALIKE
        group_of[name] = name if leaders[place] else names[int(likeness.argmax())]
    # "chocolate" is the better name for a group that "dark chocolate" leads.
    wider = {group: name for name, group in group_of.items() if name in group.split()[-1:]}
    groups = {target: group_of[spellings[target]] for target in targets}
    return {target: wider.get(group, group) for target, group in groups.items()}
