"""The two interventions. A trial sets a text with a phrase against the same text without it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from absa.auditing.editing import Edit, edited, excerpt, gaps
from absa.auditing.phrases import Form, Phrase, Place, Text
from absa.auditing.runner import MaskedText
from absa.base.seeding import generator
from absa.data.words import find_phrase, is_chinese, split_words
from absa.records import Example, Floats, Indices, Mask, Span

# A word's effect drowns in a long review, whose answer is settled many times over.
PASSAGE_WORDS = 24
MOST_HOSTS = 64
FEWEST_HOSTS = 20
MOST_HIDINGS = 24
# They stand in for a phrase, as its control, since any added word dilutes a text a little.
NEUTRAL_WORDS = """thing item side area object unit form page line list group room table week month
    person place number section street window paper letter box"""
_SENTENCE_ENDS = frozenset(".!?。！？")


class Trial(NamedTuple):
    # The text before any change.
    host: Example
    # The text with the phrase, and where the phrase stands in it.
    example: Example
    marks: Sequence[Span]
    # A text with it and one without. The first pair gives its effect, and it must win in all.
    pairs: Sequence[tuple[MaskedText, MaskedText]]


class Passage:
    """A passage that phrases are put into, always at the same places."""

    def __init__(self, text: Text, neutral: Sequence[str], seed: int) -> None:
        random = generator("host", seed, text.key)
        self.example = example = excerpt(text.example, _passage(text.example, random))
        self.vocabulary = text.vocabulary
        negated = {word for term in Text(example).terms for word in term.words[1:]}
        places = random.permutation([at for at in gaps(example) if at not in negated]).tolist()
        self._places = {"start": 0, "end": len(example.words), "anywhere": places[0]}
        self._both = sorted(places[:2])
        self._neutral = random.permutation(neutral).tolist()
        # Many phrases share their controls.
        self._edited = cache(partial(edited, example))

    def trial(self, form: Form, place: Place, *, compound: bool) -> Trial:
        last = sum(len(part.pieces) for part in form) - 1
        treated, marks = self._with(form, place, ())
        # All of it neutral; and for a compound, only its first term, and only its last.
        # A pair comes in either order, and each control must always lack the same word.
        ends = [(0,), (last,)][:: 1 if form[0].keys[0] <= form[-1].keys[-1] else -1]
        controls = (range(last + 1), *(ends * compound))
        pairs = [
            (MaskedText(treated), MaskedText(self._with(form, place, each)[0])) for each in controls
        ]
        return Trial(self.example, treated, marks, pairs)

    def trial_of_parts(self, form: Form, place: Place, terms: Collection[int]) -> Trial:
        """Set only these terms of a phrase against its control, and then only the others."""
        every = range(sum(len(part.pieces) for part in form))
        others = [number for number in every if number not in terms]
        rows = [
            MaskedText(self._with(form, place, neutral)[0]) for neutral in (others, terms, every)
        ]
        return Trial(
            self.example, *self._with(form, place, ()), [(row, rows[2]) for row in rows[:2]]
        )

    def _with(
        self, form: Form, place: Place, neutral: Collection[int]
    ) -> tuple[Example, list[Span]]:
        """The form put in, with neutral words in place of the pieces with these numbers."""
        edits, number, used = [], 0, 0
        for part, at in zip(
            form, self._both if len(form) > 1 else [self._places[place]], strict=True
        ):
            text = ""
            for piece in part.pieces:
                if number in neutral:
                    count = len(split_words(piece))
                    words = [self._neutral[(used + n) % len(self._neutral)] for n in range(count)]
                    gap = "" if is_chinese(words[0]) else " "
                    text, used = gap.join([text.rstrip(), *words, ""]), used + count
                else:
                    text = text.rstrip() + piece if piece[:1].isspace() else text + piece
                number += 1
            edits.append(Edit(at, at, text.strip()))
        return self._edited(tuple(edits))


def _passage(example: Example, random: np.random.Generator) -> range:
    """From the start of a sentence, and around the aspect if the text names it."""
    count = len(example.words)
    if count <= 1.5 * PASSAGE_WORDS:
        return range(count)
    named = example.target or next(iter(find_phrase(example.words, example.aspect or "")), ())
    starts = [0, *(at + 1 for at, w in enumerate(example.words) if _SENTENCE_ENDS.issuperset(w))]
    fitting = [start for start in starts if start + PASSAGE_WORDS <= count]
    start = max(named[0] - PASSAGE_WORDS // 2, 0) if named else int(random.choice(fitting))
    return range(start, min(start + PASSAGE_WORDS, count))


def hosts_for(hosts: Sequence[Passage], without: Mask, probabilities: Floats) -> list[Passage]:
    """Those that are not given a label, and if they are few, the next least likely to be."""
    order = np.lexsort((np.where(without, 0, probabilities), ~without))
    return [hosts[at] for at in order[: max(int(without.sum()), 2 * FEWEST_HOSTS)]]


def insertions(phrase: Phrase, hosts: Sequence[Passage], place: Place = "anywhere") -> list[Trial]:
    """Into texts that lack it, so none of them helped to find it."""
    return [
        host.trial(phrase.forms[number % len(phrase.forms)], place, compound=phrase.is_compound)
        for number, host in enumerate(lacking(phrase, hosts)[:MOST_HOSTS])
    ]


def lacking(phrase: Phrase, hosts: Sequence[Passage]) -> list[Passage]:
    return [
        host
        for host in hosts
        if not any(host.vocabulary.issuperset(p.keys) for form in phrase.forms for p in form)
        or (len(phrase.forms[0]) > 1 and not host.vocabulary.issuperset(phrase.keys))
    ]


def hidings(
    occurrences: Sequence[tuple[Text, Indices]],
    salience: Callable[[str], tuple[bool, ...]],
    seed: int,
) -> Iterator[Trial]:
    """The control hides as many of the quietest words. One might matter after all, so the whole
    text is a second control.
    """
    distinct = {text.key: (text, words) for text, words in occurrences}
    for whole, places in [*distinct.values()][:MOST_HIDINGS]:
        text, words = _around(whole, places)
        order = generator("control", seed, text.key).permutation(len(text.folded)).tolist()
        others = sorted((salience(text.folded[at]), rank, at) for rank, at in enumerate(order))
        quiet = [at for *_, at in others if at not in words][: len(words)]
        if len(quiet) == len(words):
            example, hidden = text.example, MaskedText(text.example, words)
            controls = (MaskedText(example, tuple(sorted(quiet))), MaskedText(example))
            marks = [example.offsets[word] for word in words]
            yield Trial(example, example, marks, [(control, hidden) for control in controls])


def _around(text: Text, words: Indices) -> tuple[Text, Indices]:
    """Cut a long text to a passage around the first of some words, and return those that it has."""
    count = len(text.folded)
    if count <= 1.5 * PASSAGE_WORDS or text.example.aspect:
        return text, words
    start = min(max(words[0] - PASSAGE_WORDS // 2, 0), count - PASSAGE_WORDS)
    passage = range(start, start + PASSAGE_WORDS)
    kept = tuple(word - start for word in words if word in passage)
    return Text(excerpt(text.example, passage)), kept
