"""The HTML that scraped reviews keep: tags such as `<br />`, and entities such as `&amp;`."""

from collections.abc import Iterator
from html.entities import html5

import regex

from absa.records import Span

# By name, because "<sigh>" and "<unk>" are a writer's words.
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


def markup_spans(text: str) -> Iterator[Span]:
    for match in _MARKUP.finditer(text):
        if not match["entity"] or match["entity"] in html5:
            yield match.span()
