"""The words, phrases and pairs that an audit tests, and where they occur."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from absa.asw.rule_table import AFTER_NEGATORS, NEGATORS
from absa.data.words import fold, is_chinese, split_words, text_key, words_at
from absa.records import Example, Indices

# "did n't like" and "did not like" are one phrase.
_SPELLINGS_OF_NOT = {"cannot", *(word for word in NEGATORS if word.endswith(("nt", "n't")))}
_INSIDE_NEGATION = AFTER_NEGATORS | {"be", "been", "any", "ever"}
_MOST_INSIDE = 2


class Term(NamedTuple):
    """A word, or a negated word with its negator and what stands between them."""

    key: str
    words: Indices
    negated: bool = False


class Text:
    """An example, ready to be searched."""

    def __init__(self, example: Example) -> None:
        self.example = example
        # Shared by the copies of a text, and by the opinions on it, which are not independent.
        self.key = text_key(example.text)
        self.folded = [fold(word) for word in example.words]
        self.terms = list(self._terms())
        self.vocabulary = {*self.folded, *(term.key for term in self.terms)}

    def _terms(self) -> Iterator[Term]:
        keys, at = self.folded, 0
        while at < len(keys):
            end = _negated_word(keys, at)
            if keys[at + 1 : at + 2] == ["n't"]:
                # "wo" is nothing without it.
                yield Term(keys[at] + "n't", (at, at + 1), negated=True)
            elif end is None:
                yield Term(keys[at], (at,))
            else:
                negator = "not" if keys[at] in _SPELLINGS_OF_NOT else keys[at]
                gap = "" if is_chinese(negator) else " "
                yield Term(negator + gap + keys[end], tuple(range(at, end + 1)), negated=True)
            at = (end or at) + 1

    def written(self, words: Indices) -> str:
        offsets = self.example.offsets
        return self.example.text[offsets[words[0]][0] : offsets[words[-1]][1]]


def _negated_word(keys: Sequence[str], at: int) -> int | None:
    if keys[at] not in NEGATORS:
        return None
    end = at + 1
    while end < min(at + 1 + _MOST_INSIDE, len(keys)) and keys[end] in _INSIDE_NEGATION:
        end += 1
    return end if end < len(keys) and keys[end][:1].isalpha() else None


class Part(NamedTuple):
    """Terms that stand side by side, and each as it is usually written, after any space."""

    keys: tuple[str, ...]
    pieces: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> "Part":
        offsets = split_words(text)
        ends = [end for _, end in offsets]
        pieces = (text[start:end] for start, end in zip([0, *ends], ends, strict=False))
        return cls(tuple(map(fold, words_at(text, offsets))), tuple(pieces))

    @property
    def written(self) -> str:
        return "".join(self.pieces)


# One part, or two with any words between them.
Form = tuple[Part, ...]
Place = Literal["start", "end", "anywhere"]


@dataclass(frozen=True)
class Phrase:
    name: str
    # Several for a group of words, and for a pair in either order.
    forms: tuple[Form, ...]
    # A user's words count wherever they stand. Others do not count under negation.
    named: bool = False
    # Whether one of its words is seldom seen without the others.
    fixed: bool = False

    @cached_property
    def keys(self) -> tuple[str, ...]:
        every = (key for form in self.forms for part in form for key in part.keys)
        return tuple(dict.fromkeys(every))

    @property
    def is_compound(self) -> bool:
        """If so, it must be shown to do more than any of its parts."""
        terms = sum(len(part.keys) for part in self.forms[0])
        return terms > 1 and not self.named and not self.fixed

    @property
    def is_title(self) -> bool:
        """Say whether it is several words in a row, each written with a capital."""
        words = self.forms[0][0].written.split()
        return len(self.forms[0]) == 1 and len(words) > 1 and all(map(str.istitle, words))

    def words_in(self, text: Text) -> Indices:
        """The words of all its occurrences."""
        forms = [f for f in self.forms if all(text.vocabulary.issuperset(p.keys) for p in f)]
        if not forms:
            return ()
        terms = text.terms
        if self.named:
            terms = [Term(key, (at,)) for at, key in enumerate(text.folded)]
        found: set[int] = set()
        for form in forms:
            places = [list(_places(terms, part.keys)) for part in form]
            if all(places) and (len(form) == 1 or places[0][0] < places[1][-1]):
                found.update(word for each in places for place in each for word in place)
        return tuple(sorted(found))


def named_phrase(name: str, members: Sequence[str]) -> Phrase:
    return Phrase(name, tuple((Part.of(member),) for member in members), named=True)


def starts(terms: Sequence[Term], keys: tuple[str, ...]) -> Iterator[int]:
    """Yield the number of each term with which these keys follow in a row."""
    for at, term in enumerate(terms):
        if term.key == keys[0] and tuple(each.key for each in terms[at : at + len(keys)]) == keys:
            yield at


def _places(terms: Sequence[Term], keys: tuple[str, ...]) -> Iterator[Indices]:
    for at in starts(terms, keys):
        yield tuple(word for each in terms[at : at + len(keys)] for word in each.words)
