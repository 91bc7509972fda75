"""Split a text into words with offsets, and find phrases among them."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from html.entities import html5
from itertools import accumulate, pairwise
from operator import itemgetter
from unicodedata import normalize

import regex
from icu4py.breakers import WordBreaker

from absa.records import Example, Indices, Span

# Thai, Lao, Khmer, Burmese and kana have no spaces between words: ICU's dictionaries find them.
_UNSPACED = r"[\p{L}&&[\p{Line_Break=SA}\p{scx=Hiragana}\p{scx=Katakana}]--\p{Han}]"
# Nor has Chinese, but there each character is a word, as in the benchmark of Li et al.
_LETTER = rf"[[\p{{L}}\p{{N}}_]--\p{{Han}}--{_UNSPACED}]"
# Accents, joiners, soft hyphens and direction marks. A zero-width space does end a word.
_INSIDE = r"[[\p{M}\p{Cf}]--\u200b]"
_RUN = rf"{_LETTER}[{_LETTER}{_INSIDE}]*"
# What keyboards and editors put in an apostrophe's place.
APOSTROPHES = "'’‘`´ʼ′＇"
_APOSTROPHE = f"[{APOSTROPHES}]"
_JOINER = rf"(?: - | {_APOSTROPHE} | (?<=\d)[.,:/](?=\d) )"
# Of @name and #tag, but not of #1 or C#.
_SIGN = rf"(?<!{_LETTER}) [@\#] (?= [\d_]*+ {_LETTER} )"
_WORD = regex.compile(
    rf"""
    \p{{Cf}}*+ (?:                                              # invisible, so no word of their own
      (?:{_SIGN})? {_RUN} (?: {_JOINER} {_RUN} )*               # W-O-W, isn't, 3.5
    | (?P<unspaced> {_UNSPACED} [{_UNSPACED}{_INSIDE}]* )
    | [:;]-?[()DP] (?!{_LETTER})                                # emoticons
    | [!?]+ | (?P<mark>[.*$\-…])(?P=mark)*                      # !!!!, ..., $$$
    | \p{{Regional_Indicator}}{{1,2}} \p{{M}}*                  # flags: \X is quadratic in them
    | \X                                                        # any other visible character
    ) \p{{Cf}}*+
    | \p{{Cf}}+
    """,
    regex.VERBOSE | regex.V1,
)
_NAME = rf"[{_LETTER}+\-]{{1,64}}+"
_HOST = rf"(?: {_LETTER} [{_LETTER}\-]{{0,62}}+ \. ){{1,5}}"
_IN_URL = rf"(?: [{_LETTER}\-.~:/?\#@!$*+,;=%] | &(?!quot;|[lg]t;|nbsp;) | \( {_NAME} \) )"
# A URL does not end in the punctuation of the sentence around it.
_REST_OF_URL = rf"{_IN_URL}* (?<= [{_LETTER}/=)] )"
_ADDRESS = regex.compile(
    rf"""
    (?<!{_LETTER}) (?:
      (?i: (?:https?|ftp):// | www\. ) {_LETTER} {_REST_OF_URL}
    | (?<![+\-]) {_NAME} (?: \. {_NAME} ){{0,5}}+ @ {_HOST} [A-Za-z]{{2,}}
    | (?<![\-@]) {_HOST}  # with few endings, since a full stop may lack its space
      (?: com | org | net | edu | gov | (?:co|io|ly)(?=/) ) (?!{_LETTER}) (?: / {_REST_OF_URL} )?
    )
    """,
    regex.VERBOSE | regex.V1,
)
# Scraped reviews keep HTML. Tags are known by name, because "<sigh>" and "<unk>" are words.
_ELEMENTS = """a abbr address article aside audio b bdi bdo big blockquote body br button caption
    center cite code col colgroup dd del details dfn div dl dt em embed figcaption figure font
    footer form h1 h2 h3 h4 h5 h6 head header hr html i iframe img input ins kbd label li link main
    mark meta nav nobr object ol option p param picture pre q s samp script section select small
    source span strike strong style sub summary sup table tbody td textarea tfoot th thead time
    title tr tt u ul var video wbr"""
_VALUE = r"""[ ]*+=[ ]*+ (?: "[^"<>\n]*+" | '[^'<>\n]*+' | [^\s"'<>]++ )"""
# The first attribute must have a value, or "a <b and c> d" would hold a tag.
_ATTRIBUTES = rf"[ ]++[\w:-]++{_VALUE} (?: [ ]++[\w:-]++ (?:{_VALUE})? )*+"
_MARKUP = regex.compile(
    rf"""
      </? (?i:{"|".join(_ELEMENTS.split())}) (?:{_ATTRIBUTES})? [ ]*+ /?>
    | &\#(?: [0-9]++ | [xX][0-9a-fA-F]++ );
    | &(?P<entity>\w++;)
    """,
    regex.VERBOSE,
)
# With the Han characters around kana, which the dictionary needs to see.
_FOR_ICU = regex.compile(rf"[{_UNSPACED}\p{{Han}}][{_UNSPACED}\p{{Han}}{_INSIDE}]*", regex.V1)
_CLITIC = regex.compile(
    rf"(?<=\w)(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|re|ve|ll|d|m))\p{{Cf}}*+$", regex.IGNORECASE
)
_NOT_SPACE = regex.compile(r"[^\s\x1c-\x1f]+")
_HAN = regex.compile(r"\p{Han}")
_QUOTES = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys("“”", '"'))
_CONTENT = regex.compile(
    r"""
      [:;=] ['\-]? (?: [()|] | /(?!/) ) | </?3                   # emoticons
    | [\p{L}\p{N}\p{M}\p{So}--\p{Variation_Selector}]+           # with vowel signs and emoji
    """,
    regex.VERBOSE | regex.V1,
)


def split_words(text: str) -> tuple[Span, ...]:
    """Return the offsets of a text's words, split much as in the Penn Treebank: do n't, $ 20.

    A URL or an e-mail address is one word. So is an HTML tag, and thus a word can hold a space.
    """
    offsets: list[Span] = []
    at = 0
    addresses = (match.span() for match in _ADDRESS.finditer(text))
    for start, end in sorted((*_markup_spans(text), *addresses, (len(text), len(text)))):
        # A tag may hold an address, and an address an entity.
        if start < at:
            continue
        for chunk in _NOT_SPACE.finditer(text, at, start):
            offsets += pairwise(chunk.start() + cut for cut in _boundaries(chunk[0]))
        offsets.append((start, end))
        at = end
    return tuple(offsets[:-1])


def _markup_spans(text: str) -> Iterator[Span]:
    for match in _MARKUP.finditer(text):
        if not match["entity"] or match["entity"] in html5:
            yield match.span()


def _boundaries(chunk: str) -> Iterator[int]:
    """Yield the boundaries of the words in a text without spaces, from 0 to its length."""
    yield 0
    known: Collection[int] = ()
    for match in _WORD.finditer(chunk):
        if match["unspaced"]:
            known = known or set(_dictionary_boundaries(chunk))
            start, end = match.span("unspaced")
            yield from (cut for cut in range(start + 1, end) if cut in known)
        elif clitic := _CLITIC.search(match[0]):
            yield match.start() + clitic.start()
        yield match.end()


def _dictionary_boundaries(chunk: str) -> Iterator[int]:
    for run in _FOR_ICU.finditer(chunk):
        # By the words' lengths: ICU's own offsets count UTF-16 units.
        yield from accumulate(map(len, WordBreaker(run[0], "root")), initial=run.start())


def split_at_spaces(text: str) -> tuple[Span, ...]:
    """Return the offsets of the words in a text that is split already."""
    return tuple(match.span() for match in _NOT_SPACE.finditer(text))


def split_at_ascii_spaces(text: str) -> tuple[Span, ...]:
    """Split only at plain spaces and line ends, for formats whose words hold other blanks."""
    return tuple(match.span() for match in regex.finditer(r"[^ \n]+", text))


def words_at(text: str, offsets: Sequence[Span]) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in offsets)


def join_words(words: Sequence[str]) -> tuple[str, tuple[Span, ...]]:
    """Join words with spaces, and return the text and their offsets in it."""
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return " ".join(words), tuple((at, at + len(w)) for at, w in zip(starts, words, strict=False))


def overlapping(offsets: Sequence[Span], start: int, end: int) -> Indices:
    """Return the words that share a character with text[start:end]. Offsets must be in order."""
    first = bisect_right(offsets, start, key=itemgetter(1))
    near = range(first, bisect_left(offsets, end, key=itemgetter(0)))
    return tuple(i for i in near if max(offsets[i][0], start) < min(offsets[i][1], end))


def is_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def is_latin(text: str) -> bool:
    """Tell whether at least half of a text's letters are Latin."""
    return 2 * len(regex.findall(r"\p{Latin}", text)) >= len(regex.findall(r"\p{L}", text))


def fold(text: str) -> str:
    """Remove the differences that copying a text brings: case, spaces, quotes and split accents."""
    letters = "".join(normalize("NFC", text).casefold().split())
    return letters.translate(_QUOTES)


def text_key(text: str) -> str:
    """Return a key that is equal for copies of a sentence, however split or punctuated.

    Emoji and emoticons are content, so texts that differ in them are not copies.
    """
    folded = fold(text)
    return "".join(_CONTENT.findall(folded)) or folded


def by_text(examples: Iterable[Example]) -> dict[str, list[Example]]:
    """Group examples by sentence, counting the copies of a sentence as one."""
    grouped: dict[str, list[Example]] = {}
    for example in examples:
        grouped.setdefault(text_key(example.text), []).append(example)
    return grouped


def letters_of(words: Sequence[str]) -> tuple[str, list[int]]:
    """Return the folded words run together, and the index of each character's word."""
    folded = [fold(word) for word in words]
    return "".join(folded), [index for index, word in enumerate(folded) for _ in word]


# A text is searched for each of its phrases in turn.
_last_letters = lru_cache(maxsize=1)(letters_of)


def find_phrase(words: Sequence[str], phrase: str) -> list[Indices]:
    """Find each place where a phrase occurs as whole words or, failing that, inside words."""
    letters, owner = _last_letters(tuple(words))
    wanted = fold(phrase)
    several_words = len(phrase.split()) > 1
    whole: list[range] = []
    partial: list[range] = []
    start = letters.find(wanted) if wanted else -1
    while start >= 0:
        end = start + len(wanted)
        opens = start == 0 or owner[start - 1] != owner[start]
        closes = end == len(owner) or owner[end] != owner[end - 1]
        place = range(owner[start], owner[end - 1] + 1)
        if opens and closes:
            whole.append(place)
        elif len(place) == 1 or several_words:
            # One word of a phrase never runs across two of the text: "heat" is not in "the attic".
            partial.append(place)
        start = letters.find(wanted, start + 1)
    return [tuple(place) for place in whole or dict.fromkeys(partial)]


def nearest(places: Sequence[Indices], anchor: Indices) -> Indices:
    """Return the place closest to the anchor, or the first on a tie or with no anchor."""
    anchors = sorted(anchor)

    def distance(word: int) -> int:
        after = bisect_left(anchors, word)
        return min(abs(word - each) for each in anchors[max(after - 1, 0) : after + 1])

    return min(places, key=lambda place: min(map(distance, place))) if anchor else places[0]
