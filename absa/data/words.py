"""Splitting a text into words with offsets, and finding phrases among them."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from unicodedata import normalize

import regex

from absa.records import Example, Indices, Span

# Chinese has no spaces, so each character is a word, as in the benchmark of Li et al.
_LETTER = r"[[\p{L}\p{N}_]--\p{Han}]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}]*"
_WORD = regex.compile(
    rf"""
      {_RUN} (?: (?: [-'’] | (?<=\d)[.,:/](?=\d) ) {_RUN} )*  # W-O-W, isn't, 3.5
    | [:;]-?[()DP] (?!{_LETTER})                              # emoticons
    | [!?]+ | ([.*$\-…])\1*                                   # !!!!, ..., $$$
    | (?:(?!\s)\X)                                            # any other visible character
    | \S
    """,
    regex.VERBOSE | regex.V1,
)
_CLITIC = regex.compile(r"(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$", regex.IGNORECASE)
_NOT_SPACE = regex.compile(r"[^\s\x1c-\x1f]+")


def split_words(text: str) -> tuple[Span, ...]:
    """The offsets of a text's words, much as the Penn Treebank splits them: do n't, $ 20."""
    offsets: list[Span] = []
    for chunk_start, chunk_end in split_at_spaces(text):
        for match in _WORD.finditer(text[chunk_start:chunk_end]):
            start, end = chunk_start + match.start(), chunk_start + match.end()
            clitic = _CLITIC.search(match[0])
            cut = start + clitic.start() if clitic else end
            offsets += [(start, cut), (cut, end)] if clitic else [(start, end)]
    return tuple(offsets)


def split_at_spaces(text: str) -> tuple[Span, ...]:
    """For formats whose texts are split already."""
    return tuple(match.span() for match in _NOT_SPACE.finditer(text))


def words_at(text: str, offsets: Sequence[Span]) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in offsets)


def spaced(words: Sequence[str]) -> tuple[str, tuple[Span, ...]]:
    """A text of these words with a space between each two, and their offsets in it."""
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return " ".join(words), tuple((at, at + len(w)) for at, w in zip(starts, words, strict=False))


def overlapping(offsets: Sequence[Span], start: int, end: int) -> Indices:
    """The words that share a character with text[start:end]."""
    return tuple(i for i, (left, right) in enumerate(offsets) if max(left, start) < min(right, end))


def fold(text: str) -> str:
    """A text without the differences that copying brings: case, spaces, quotes, split accents."""
    letters = "".join(normalize("NFC", text).casefold().split())
    return letters.translate(str.maketrans("‘’“”", "''\"\""))


def text_key(text: str) -> str:
    """Equal for two copies of one sentence, however they were tokenised or punctuated."""
    folded = fold(text)
    return "".join(filter(str.isalnum, folded)) or folded


def by_text(examples: Iterable[Example]) -> dict[str, list[Example]]:
    """Examples grouped by sentence, copies of a sentence counting as one."""
    grouped: dict[str, list[Example]] = {}
    for example in examples:
        grouped.setdefault(text_key(example.text), []).append(example)
    return grouped


def letters_of(words: Sequence[str]) -> tuple[str, list[int]]:
    """The folded words run together, and for each of their characters the word it is from."""
    folded = [fold(word) for word in words]
    return "".join(folded), [index for index, word in enumerate(folded) for _ in word]


def find_phrase(words: Sequence[str], phrase: str) -> list[Indices]:
    """Each place where a phrase occurs as whole words, or failing that, inside words."""
    letters, owner = letters_of(words)
    wanted = fold(phrase)
    whole: list[Indices] = []
    partial: list[Indices] = []
    start = letters.find(wanted) if wanted else -1
    while start >= 0:
        end = start + len(wanted)
        opens = start == 0 or owner[start - 1] != owner[start]
        closes = end == len(owner) or owner[end] != owner[end - 1]
        place = tuple(range(owner[start], owner[end - 1] + 1))
        if opens and closes:
            whole.append(place)
        elif len(place) == 1 or len(phrase.split()) > 1:
            # One word of a phrase never runs across two of the text: "heat" is not in "the attic".
            partial.append(place)
        start = letters.find(wanted, start + 1)
    return whole or list(dict.fromkeys(partial))


def distance(first: Indices, second: Indices) -> int:
    """How far apart the closest words of two non-empty sets are."""
    return min(abs(a - b) for a in first for b in second)


def nearest(places: Sequence[Indices], anchor: Indices) -> Indices:
    """The place closest to the anchor; the first one on a tie, or with no anchor."""
    return min(places, key=lambda place: distance(place, anchor)) if anchor else places[0]
