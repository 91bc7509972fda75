"""From saliency scores on some texts to the phrases that are worth testing."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from absa.auditing.phrases import Part, Phrase, Term, Text, starts
from absa.base.seeding import derive_seed
from absa.records import Floats, Saliency

# Of the whole corpus. A rarer phrase is not tested unless it is named.
FEWEST_TEXTS = 3
# As a share of a text's largest score.
_SALIENT = 0.25
_LONGEST = 4
_ABOVE_CHANCE = 1.25
# The part of a label's candidates that goes to each kind. Words without sentiment have places of
# their own, or the many with sentiment would crowd them out.
_SHARES = {"sentiment": 0.4, "other": 0.36, "run": 0.12, "pair": 0.12}
# The chance that two unrelated words are taken for a pair.
_BY_CHANCE = 1e-3
# Of the texts that have a pair in one order, so many get its label if that order works.
_WORKS = 0.75
_ENDS_NO_PHRASE = frozenset(".,;:!?。，、！？")
_ARBITRARY_WORDS = 24
# A phrase grows by a neighbour that it has in this share of its texts, and in at least so many.
_FIXED, _FEWEST_FIXED = 0.6, 4
_LONGEST_FIXED = 12


class Candidate(NamedTuple):
    phrase: Phrase
    label: str


class Scored(NamedTuple):
    text: Text
    # The labels that the model gives it.
    given: tuple[str, ...]
    # The one that the scores are for. None stands for the only one that is given.
    label: str | None
    # For each term, its score as a share of the largest in size.
    shares: Floats

    @classmethod
    def of(
        cls, text: Text, record: Saliency, given: tuple[str, ...], label: str | None
    ) -> "Scored":
        scores = np.zeros(len(text.folded))
        scores[record.seen] = record.scores
        scores[list(record.unclear)] = 0
        terms = text.terms
        sums = np.array([scores[list(term.words)].sum() for term in terms])
        return cls(text, given, label, sums / (abs(sums).max() or 1))

    def towards(self, label: str, labels: int) -> Floats:
        """What speaks against the prediction is shared among the other labels."""
        if self.label is not None:
            return self.shares if label == self.label else np.zeros_like(self.shares)
        return self.shares if label in self.given else -self.shares / (labels - 1)


class Finder:
    """`scored` is all the evidence that it has. Of `corpus`, it only counts the words."""

    def __init__(
        self, scored: Sequence[Scored], corpus: Sequence[Text], has_sentiment: Callable[[str], bool]
    ) -> None:
        self._scored, self._has_sentiment = scored, has_sentiment
        self._corpus = list({text.key: text for text in corpus}.values())
        self._texts = Counter(key for text in self._corpus for key in text.vocabulary)
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for each in scored:
            for key, words, negated in each.text.terms:
                spellings[key][key if negated else each.text.written(words)] += 1
        self._written = {key: found.most_common(1)[0][0] for key, found in spellings.items()}

    def candidates(self, labels: Sequence[str], most: int) -> Iterator[Candidate]:
        room = {kind: math.ceil(share * most) for kind, share in _SHARES.items()}
        for label in labels:
            shares = [each.towards(label, len(labels)) for each in self._scored]
            words = self._strongest_words(shares)
            laden = [key for key in words if self._has_sentiment(key)][: room["sentiment"]]
            others = [key for key in words if not self._has_sentiment(key)][: room["other"]]
            phrases = [Phrase(key, ((self._part(key),),)) for key in laden + others]
            phrases += self._frequent(self._runs(shares), room["run"])
            phrases += [grown for phrase in phrases if (grown := self._grown(phrase))]
            phrases += self._frequent(self._pairs(shares, label), room["pair"])
            yield from (Candidate(phrase, label) for phrase in phrases)

    def arbitrary_words(self, seed: int) -> list[Phrase]:
        """Without sentiment, and drawn with no regard to their scores."""
        keys = [key for key in self._written if key.isalpha() and not self._has_sentiment(key)]
        drawn = sorted(keys, key=lambda key: derive_seed(seed, key))[:_ARBITRARY_WORDS]
        return [Phrase(key, ((self._part(key),),)) for key in drawn]

    def _part(self, key: str) -> Part:
        return Part((key,), (self._written[key],))

    def _strongest_words(self, shares: Sequence[Floats]) -> list[str]:
        """By the sum of their shares over the root of their count, so that rare ones compete."""
        found = defaultdict(list)
        for each, row in zip(self._scored, shares, strict=True):
            sums: defaultdict[str, float] = defaultdict(float)
            for term, share in zip(each.text.terms, row.tolist(), strict=True):
                sums[term.key] += share
            for key, total in sums.items():
                found[key].append(min(max(total, -1), 1))
        strength = {
            key: sum(each) / math.sqrt(len(each) + 2)
            for key, each in found.items()
            if self._texts[key] >= FEWEST_TEXTS and sum(each) > 0
        }
        return sorted(strength, key=strength.__getitem__, reverse=True)

    def _runs(self, shares: Sequence[Floats]) -> Iterator[Phrase]:
        """Neighbours whose ends are both salient, the commonest first."""
        counts: Counter[tuple[str, ...]] = Counter()
        for each, row in zip(self._scored, shares, strict=True):
            ends = [not _ENDS_NO_PHRASE.issuperset(term.key) for term in each.text.terms]
            salient = np.flatnonzero((row >= _SALIENT / 2) & ends).tolist()
            for place, first in enumerate(salient):
                for last in salient[place + 1 : place + _LONGEST]:
                    keys = tuple(term.key for term in each.text.terms[first : last + 1])
                    strong = len(keys) <= _LONGEST and row[first : last + 1].max() >= _SALIENT
                    # A contraction shares its "n't" with the term after it.
                    if strong and not any(key.endswith("n't") for key in keys):
                        counts[keys] += 1
        for keys, count in counts.most_common():
            if count > 1:
                yield self._as_written(keys, fixed=False)

    def _grown(self, phrase: Phrase) -> Phrase | None:
        """Return the longer phrase that this mostly stands in, as "app" does in "sent via app"."""
        keys = start = phrase.forms[0][0].keys
        places = self._places(keys)
        least = max(_FIXED * len(places), _FEWEST_FIXED)
        while len(keys) < _LONGEST_FIXED:
            longer: Counter[tuple[tuple[str, ...], str]] = Counter()
            for text, at in places:
                for term in text.terms[max(at - 1, 0) : at]:
                    longer[(term.key, *keys), term.key] += 1
                for term in text.terms[at + len(keys) : at + len(keys) + 1]:
                    longer[(*keys, term.key), term.key] += 1
            fitting = (
                grown
                for (grown, key), count in sorted(longer.items(), key=lambda x: (-x[1], x[0]))
                if count >= least and self._belongs(key, count / len(places))
            )
            if (found := next(fitting, None)) is None:
                break
            keys, places = found, self._places(found)
        return None if keys == start else self._as_written(keys, fixed=True)

    def _belongs(self, neighbour: str, share: float) -> bool:
        """Say whether a word that is beside a phrase so often is part of it, and not everywhere."""
        if _ENDS_NO_PHRASE.issuperset(neighbour) or neighbour.endswith("n't"):
            return False
        return _ABOVE_CHANCE * self._texts[neighbour] / len(self._corpus) < share

    def _places(self, keys: tuple[str, ...]) -> list[tuple[Text, int]]:
        """Return each text that has these terms in a row, and the term with which they start."""
        texts = (text for text in self._corpus if text.vocabulary.issuperset(keys))
        return [(text, at) for text in texts for at in islice(starts(text.terms, keys), 1)]

    def _as_written(self, keys: tuple[str, ...], *, fixed: bool) -> Phrase:
        places = self._places(keys)
        spellings = Counter(_pieces(text, text.terms[at : at + len(keys)]) for text, at in places)
        part = Part(keys, max(sorted(spellings), key=spellings.__getitem__, default=keys))
        return Phrase(part.written.lower(), ((part,),), fixed=fixed)

    def _pairs(self, shares: Sequence[Floats], label: str) -> Iterator[Phrase]:
        """Two words that meet far more often than by chance in the texts that get the label.

        One must be salient, in either direction: a method may split a pair's effect any way.
        """
        given = defaultdict(list)
        salient: Counter[str] = Counter()
        for each, row in zip(self._scored, shares, strict=True):
            if label in each.given:
                keys = list(dict.fromkeys(term.key for term in each.text.terms))
                salient.update(
                    {each.text.terms[at].key for at in np.flatnonzero(abs(row) >= _SALIENT)}
                )
                for key in keys:
                    given[key].append(keys)
        found = []
        for anchor in (key for key, count in salient.items() if count > 1):
            texts = given[anchor]
            beside = Counter(key for keys in texts for key in keys if key != anchor)
            for other, count in beside.items():
                if count >= max(FEWEST_TEXTS, len(texts) / 4):
                    usual = min(self._texts[other] / len(self._corpus), 1)
                    chance = float(bdtrc(count - 1, len(texts), usual))
                    if chance < _BY_CHANCE:
                        found.append((chance, tuple(sorted((anchor, other)))))
        for pair in dict.fromkeys(keys for _, keys in sorted(found)):
            yield from self._working(pair, label)

    def _working(self, keys: tuple[str, ...], label: str) -> list[Phrase]:
        """The pair in the order that goes with the label, or in either, or not at all."""
        form = tuple(map(self._part, keys))
        orders = [Phrase(" … ".join(p.keys[0] for p in f), (f,)) for f in (form, form[::-1])]
        given = [[label in s.given for s in self._scored if o.words_in(s.text)] for o in orders]
        works = [sum(each) >= _WORKS * (len(each) + 0.5) for each in given]
        if all(works):
            return [Phrase(" + ".join(keys), (form, form[::-1]))]
        return list(compress(orders, works))

    def _frequent(self, phrases: Iterator[Phrase], most: int) -> list[Phrase]:
        found: list[Phrase] = []
        for phrase in phrases:
            count = sum(bool(phrase.words_in(text)) for text in self._corpus)
            ends = self._texts[phrase.keys[0]], self._texts[phrase.keys[-1]]
            # Words that meet no more often than by chance make no phrase.
            by_chance = min(_ABOVE_CHANCE * math.prod(ends) / len(self._corpus), 0.9 * max(ends))
            if count >= max(FEWEST_TEXTS, by_chance * (len(phrase.forms[0]) == 1)):
                found.append(phrase)
            if len(found) == most:
                break
        return found


def _pieces(text: Text, run: Sequence[Term]) -> tuple[str, ...]:
    offsets = text.example.offsets
    pieces: list[str] = []
    for term in run:
        first = term.words[0]
        gap = " " if pieces and offsets[first - 1][1] < offsets[first][0] else ""
        pieces.append(gap + (term.key if term.negated else text.written(term.words)))
    return tuple(pieces)
