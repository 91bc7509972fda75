"""Applying the table of dependency rules to one parsed sentence."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from absa.asw import rule_table as table
from absa.data.corpora.conllu import Node
from absa.records import Group

_NOUNS = ("NOUN", "PROPN")
_NEVER_HEADS = table.NO_OPINIONS | table.DEGREE_ADVERBS | table.DISCOURSE_ADVERBS


def rule_groups(nodes: Sequence[Node], lexicon: Collection[str], language: str) -> list[Group]:
    """The groups index the sentence's nodes."""
    tree = _Tree(nodes, lexicon, language)
    matches = {o: found for o in tree.opinions if (found := tree.first_match(o))}
    aspect_of = {opinion: match["a"] for opinion, match in matches.items()}
    # A conjunct's head comes before it, so one pass reaches the end of a chain.
    for opinion in tree.opinions:
        if (joined := tree.joined_opinion(opinion)) in aspect_of:
            aspect_of.setdefault(opinion, aspect_of[joined])
    judged = set(aspect_of.values())
    groups = []
    for opinion in tree.opinions:
        words = tuple(sorted(tree.opinion_words(opinion, matches.get(opinion, {}))))
        if opinion in aspect_of:
            aspects = tree.with_conjuncts(aspect_of[opinion], judged)
            groups += [Group(tuple(sorted(tree.aspect_words(a))), words) for a in aspects]
        elif nodes[opinion].upos in table.STANDING_ALONE:
            groups.append(Group((), words))
    return groups


@cache
def _edges(pattern: str) -> list[tuple[str, list[str], str]]:
    found = re.findall(r"([\w:]+) -([\w:|]+)-> ([\w:]+)", pattern)
    return [(head, relations.split("|"), dependent) for head, relations, dependent in found]


class _Tree:
    def __init__(self, nodes: Sequence[Node], lexicon: Collection[str], language: str) -> None:
        self._nodes, self._lexicon, self._language = nodes, lexicon, language
        self._forms = [node.form.lower() for node in nodes]
        heads = [word for word in range(len(nodes)) if self._is_opinion(word)]
        # "really" in "really good" is part of that opinion, and not one of its own.
        self.opinions = [
            word
            for word in heads
            if not (self._is(word, table.OPINION_PARTS) and nodes[word].head in heads)
        ]

    def first_match(self, opinion: int) -> dict[str, int] | None:
        for rule in table.RULES:
            if matches := list(self._matches(_edges(rule.pattern), {"o": opinion})):
                return min(matches, key=lambda match: abs(match["a"] - opinion))
        return None

    def joined_opinion(self, opinion: int) -> int | None:
        has_subject = any(self._below(opinion, ["nsubj"]))
        is_joined = self._is(opinion, table.JOINING_OPINIONS) and not has_subject
        return self._nodes[opinion].head if is_joined else None

    def with_conjuncts(self, aspect: int, judged: Collection[int]) -> Iterator[int]:
        yield aspect
        for word in self._below(aspect, table.JOINING_ASPECTS):
            if self._nodes[word].upos in _NOUNS and word not in judged:
                yield from self.with_conjuncts(word, judged)

    def aspect_words(self, head: int) -> set[int]:
        parts = list(self._below(head, table.ASPECT_PARTS))
        if self._language == "zh":
            parts += [w for w in self._below(head, table.ADJACENT_ASPECT_PARTS) if w == head - 1]
        kept = (w for w in parts if w not in self.opinions or self._nodes[w].upos in _NOUNS)
        return {head}.union(*map(self.aspect_words, kept))

    def opinion_words(self, head: int, match: Mapping[str, int]) -> set[int]:
        """Negators count on the opinion, and on the word that it hangs from in the rule."""
        above = self._nodes[head].head
        bearers = {head, *(word for word in match.values() if word == above)}
        conjunctions = {self._forms[word] for word in self._below(head, ["cc"])}
        if self._is(head, ["conj"]) and conjunctions & table.NEGATED_CONJUNCTIONS:
            bearers.add(above)
        below = (word for bearer in bearers for word in self._below(bearer, table.NEGATING))
        return self._with_adverbs(head) | set(filter(self._negates, below))

    def _with_adverbs(self, head: int) -> set[int]:
        parts = self._below(head, table.OPINION_PARTS)
        kept = (word for word in parts if self._forms[word] not in table.DISCOURSE_ADVERBS)
        return {head}.union(*map(self._with_adverbs, kept))

    def _is_opinion(self, word: int) -> bool:
        upos, form = self._nodes[word].upos, self._forms[word]
        if form in _NEVER_HEADS or self._negates(word):
            return False
        listed = form in self._lexicon
        graded = any(self._forms[w] in table.DEGREE_ADVERBS for w in self._below(word, ["advmod"]))
        if upos == "ADJ":
            # Or "mobile" in "mobile phone" would be one.
            return listed or graded or not self._is(word, ["amod"])
        if self._language == "zh" and len(form) == 1:
            # The lexicon has many single characters, most of them for a rare sense.
            return graded and upos == "VERB"
        if upos == "VERB":
            return listed or (graded and self._language == "zh")
        return listed and upos in ("NOUN", "ADV") and not self._is(word, ["compound"])

    def _negates(self, word: int) -> bool:
        return self._forms[word] in table.NEGATORS or "Polarity=Neg" in self._nodes[word].features

    def _is(self, word: int, relations: Collection[str]) -> bool:
        relation = self._nodes[word].relation
        return relation in relations or relation.partition(":")[0] in relations

    def _below(self, head: int, relations: Collection[str]) -> Iterator[int]:
        return (w for w, n in enumerate(self._nodes) if n.head == head and self._is(w, relations))

    def _matches(
        self, edges: Sequence[tuple[str, list[str], str]], bound: dict[str, int]
    ) -> Iterator[dict[str, int]]:
        if not edges:
            yield bound
            return
        head, relations, dependent = edges[0]
        for word, node in enumerate(self._nodes):
            pairs = ((head, node.head), (dependent, word))
            is_edge = node.head >= 0 and self._is(word, relations)
            if is_edge and all(self._fits(name, each, bound) for name, each in pairs):
                yield from self._matches(edges[1:], bound | {n[0]: each for n, each in pairs})

    def _fits(self, name: str, word: int, bound: Mapping[str, int]) -> bool:
        letter, _, upos = name.partition(":")
        allowed = [upos] if upos else _NOUNS if letter == "a" else [self._nodes[word].upos]
        return bound.get(letter, word) == word and self._nodes[word].upos in allowed
