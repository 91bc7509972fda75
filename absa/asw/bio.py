"""Turn annotated opinions into BIO tags, and tags into groups."""

from collections import defaultdict
from collections.abc import Sequence

from absa.data.words import nearest
from absa.records import Example, Group, Indices

TAGS = ("O", "B-aspect", "I-aspect", "B-opinion", "I-opinion")
_OUTSIDE, _ASPECT, _OPINION = 0, 1, 3
_CLAUSE_MARKS = set(",;.!?…，；。！？")
_CLAUSE_WORDS = {"but", "although", "though", "while", "whereas", "yet", "however", "-", "--", "—"}


def sentence_tags(opinions: Sequence[Example]) -> list[int]:
    """Tag a sentence's words with indices into TAGS. A target outranks a rationale."""
    tags = [_OUTSIDE] * len(opinions[0].words)
    spans = [(_OPINION, opinion.human) for opinion in opinions]
    spans += [(_ASPECT, frozenset(opinion.target)) for opinion in opinions]
    for begin, words in spans:
        for word in words:
            tags[word] = begin + 1 if word - 1 in words else begin
    return tags


def tagged_spans(tags: Sequence[int], begin: int) -> list[Indices]:
    """Return the spans of one kind. An inside tag with nothing before it starts a span too."""
    spans: list[Indices] = []
    for word, tag in enumerate(tags):
        if tag == begin + 1 and spans and spans[-1][-1] == word - 1:
            spans[-1] += (word,)
        elif tag in (begin, begin + 1):
            spans.append((word,))
    return spans


def tagged_groups(words: Sequence[str], tags: Sequence[int]) -> tuple[Group, ...]:
    """Pair each opinion with the nearest aspect in its clause, if any. The earlier wins a tie."""
    clause, breaks = [], 0
    for word, tag in zip(words, tags, strict=True):
        if tag == _OUTSIDE and (word.lower() in _CLAUSE_WORDS or set(word) <= _CLAUSE_MARKS):
            breaks += 1
        clause.append(breaks)
    aspects = defaultdict(list)
    for aspect in tagged_spans(tags, _ASPECT):
        aspects[clause[aspect[0]]].append(aspect)
    groups = []
    for opinion in tagged_spans(tags, _OPINION):
        near = aspects[clause[opinion[0]]]
        groups.append(Group(nearest(near, opinion) if near else (), opinion))
    return tuple(groups)
