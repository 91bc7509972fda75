"""Apply the table of dependency rules to one parsed sentence."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import dropwhile, islice

from absa.asw import rule_table as table
from absa.data.corpora.conllu import Node
from absa.records import Group

_NOUNS = ("NOUN", "PROPN")
_NEVER_HEADS = table.NO_OPINIONS | table.DEGREE_ADVERBS | table.DISCOURSE_ADVERBS
_SHORT_ADJECTIVE = re.compile(f"([{table.JOINED_ADVERBS}]*)[{table.SHORT_ADJECTIVES}][了的]?")


def rule_groups(nodes: Sequence[Node], lexicon: Collection[str], language: str) -> list[Group]:
    """Return the groups that the rules find, as indices of the sentence's nodes."""
    tree = _Tree(nodes, lexicon, language)
    aspect_of = {o: match["a"] for o in tree.opinions if (match := tree.first_match(o))}
    # A conjunct's head comes before it, so one pass reaches the end of a chain.
    for opinion in tree.opinions:
        if (joined := tree.joined_opinion(opinion)) in aspect_of:
            aspect_of.setdefault(opinion, aspect_of[joined])
    judged = set(aspect_of.values())
    groups = []
    for opinion in tree.opinions:
        words = tuple(sorted(tree.opinion_words(opinion, aspect_of.get(opinion))))
        if opinion in aspect_of:
            aspects = tree.with_conjuncts(aspect_of[opinion], judged)
            groups += [Group(tuple(sorted(tree.aspect_words(a))), words) for a in aspects]
        elif tree.tags[opinion] in table.STANDING_ALONE:
            groups.append(Group((), words))
    return groups


@cache
def _edges(pattern: str) -> list[tuple[str, list[str], str]]:
    found = re.findall(r"([\w:]+) -([\w:|]+)-> ([\w:]+)", pattern)
    return [(head, relations.split("|"), dependent) for head, relations, dependent in found]


def _reached(start: int, step: Callable[[int], Iterable[int]]) -> Iterator[int]:
    """Yield every word that `step` leads to, depth first. A chain can be too long to recurse."""
    waiting = [start]
    while waiting:
        yield (word := waiting.pop())
        waiting += reversed([*step(word)])


class _Tree:
    def __init__(self, nodes: Sequence[Node], lexicon: Collection[str], language: str) -> None:
        self._nodes, self._lexicon, self._language = nodes, lexicon, language
        self._forms = [node.form.lower() for node in nodes]
        self._children: dict[int, list[int]] = defaultdict(list)
        for word, node in enumerate(nodes):
            self._children[node.head].append(word)
        self.tags = [self._tag(word) for word in range(len(nodes))]
        heads = set(filter(self._is_opinion, range(len(nodes))))
        # "really" in "really good" and 不够 in 不够大 are only parts of an opinion.
        parts = {part for head in heads for part in self._below(head, table.OPINION_PARTS)}
        parts.update(*(self._negators(head) - {head} for head in heads))
        self.opinions = dict.fromkeys(sorted(heads - parts))

    def first_match(self, opinion: int) -> dict[str, int] | None:
        for rule in table.RULES:
            if matches := list(self._matches(_edges(rule.pattern), {"o": opinion})):
                return min(matches, key=lambda match: abs(match["a"] - opinion))
        return None

    def joined_opinion(self, opinion: int) -> int | None:
        if self._is(opinion, table.JOINING_OPINIONS) and not self._below(opinion, ["nsubj"]):
            return self._nodes[opinion].head
        return None

    def with_conjuncts(self, aspect: int, judged: Collection[int]) -> Iterator[int]:
        def conjuncts(head: int) -> Iterator[int]:
            joined = self._below(head, table.JOINING_ASPECTS)
            return (word for word in joined if self.tags[word] in _NOUNS and word not in judged)

        return _reached(aspect, conjuncts)

    def aspect_words(self, aspect: int) -> Iterator[int]:
        def parts(head: int) -> Iterator[int]:
            words = self._below(head, table.ASPECT_PARTS)
            if self._language == "zh":
                words += [
                    w for w in self._below(head, table.ADJACENT_ASPECT_PARTS) if w == head - 1
                ]
            return (w for w in words if w not in self.opinions or self.tags[w] in _NOUNS)

        return _reached(aspect, parts)

    def opinion_words(self, head: int, aspect: int | None) -> set[int]:
        def adverbs(word: int) -> list[int]:
            return self._below(word, table.OPINION_PARTS)

        def judging(word: int) -> list[int]:
            return [w for w in adverbs(word) if self._forms[w] not in table.DISCOURSE_ADVERBS]

        # The negator of "not even warm" may hang from the adverb that is left out.
        words = {*_reached(head, judging), *filter(self._negates, _reached(head, adverbs))}
        if aspect is not None and self._nodes[aspect].head == head:
            # "no room was clean"
            words.update(filter(self._negates, self._below(aspect, ["det"])))
        return words | self._negators(head)

    def _negators(self, opinion: int) -> set[int]:
        """Return an opinion's negators, with the earlier ones of heads that pass negation on."""
        before = dropwhile(self._follows_negators, reversed(range(opinion)))
        found = set(filter(self._negates, islice(before, 1)))
        for bearer in _reached(opinion, self._negation_source):
            near = [bearer, *self._below(bearer, table.NEGATING)]
            near += [
                w for verb in self._below(bearer, ["aux", "cop"]) for w in self._children[verb]
            ]
            found |= {w for w in near if self._negates(w) and (bearer == opinion or w < opinion)}
        return found

    def _follows_negators(self, word: int) -> bool:
        return self._forms[word] in table.AFTER_NEGATORS and not self._negates(word)

    def _negation_source(self, word: int) -> list[int]:
        """Return the word's head in a list, if negating the head negates the word too."""
        head = self._nodes[word].head
        if self._is(word, table.COMPLEMENTS):
            passes = self._negates(head) or self._forms[head] in table.NEGATION_RAISING
        elif self._is(word, ["conj"]):
            passes = self._has(word, "cc", table.NEGATED_CONJUNCTIONS)
        else:
            passes = self._is(word, table.NEGATION_PASSES)
        return [head] if passes and head >= 0 else []

    def _tag(self, word: int) -> str:
        tag = self._nodes[word].upos
        if short := _SHORT_ADJECTIVE.fullmatch(self._forms[word]):
            stative = tag == "VERB" and not self._below(word, ["obj"])
            graded = self._is_graded(word) or self._has(word, "advmod", table.COMPARING_ADVERBS)
            return "ADJ" if stative or graded or short[1] else tag
        return tag

    def _is_opinion(self, word: int) -> bool:
        tag, form = self.tags[word], self._forms[word]
        if (short := _SHORT_ADJECTIVE.fullmatch(form)) and short[1]:
            return True
        if form in _NEVER_HEADS or self._negates(word):
            return False
        listed, graded = form in self._lexicon, self._is_graded(word)
        if tag == "ADJ":
            # Or "mobile" in "mobile phone" would be one.
            return listed or graded or not self._is(word, ["amod"])
        if self._language == "zh" and len(form) == 1:
            # The lexicon has many single characters, most of them for a rare sense.
            return graded and tag == "VERB"
        if tag == "VERB":
            return listed or (graded and self._language == "zh")
        return listed and tag in ("NOUN", "ADV") and not self._is(word, ["compound"])

    def _is_graded(self, word: int) -> bool:
        return self._has(word, "advmod", table.DEGREE_ADVERBS)

    def _negates(self, word: int) -> bool:
        return self._forms[word] in table.NEGATORS or "Polarity=Neg" in self._nodes[word].features

    def _has(self, head: int, relation: str, forms: Collection[str]) -> bool:
        return any(self._forms[word] in forms for word in self._below(head, [relation]))

    def _is(self, word: int, relations: Collection[str]) -> bool:
        relation = self._nodes[word].relation
        return relation in relations or relation.partition(":")[0] in relations

    def _below(self, head: int, relations: Collection[str]) -> list[int]:
        return [word for word in self._children[head] if self._is(word, relations)]

    def _matches(
        self, edges: Sequence[tuple[str, list[str], str]], bound: dict[str, int]
    ) -> Iterator[dict[str, int]]:
        """Yield each way to bind the edges' letters to words.

        One end of each edge is already bound when its turn comes.
        """
        if not edges:
            yield bound
            return
        head, relations, dependent = edges[0]
        words = [bound[dependent[0]]] if dependent[0] in bound else self._children[bound[head[0]]]
        for word in words:
            pairs = ((head, self._nodes[word].head), (dependent, word))
            is_edge = self._nodes[word].head >= 0 and self._is(word, relations)
            if is_edge and all(self._fits(name, each, bound) for name, each in pairs):
                yield from self._matches(edges[1:], bound | {n[0]: each for n, each in pairs})

    def _fits(self, name: str, word: int, bound: Mapping[str, int]) -> bool:
        letter, _, tag = name.partition(":")
        if letter in bound and bound[letter] != word:
            return False
        if tag:
            return self.tags[word] == tag
        return letter != "a" or self.tags[word] in _NOUNS
