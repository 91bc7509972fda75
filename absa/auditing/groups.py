"""Groups of words that say who someone is, where a text has them, and how they are swapped.

The countries and the given names are Faker's. The other lists, and the sentences, are
model-written.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import import_module
from typing import NamedTuple

import regex
from faker.providers import date_time

from absa.auditing.sentiment_words import can_carry_sentiment
from absa.data.words import APOSTROPHES, split_words, words_at
from absa.records import Example, Span


class Usage(NamedTuple):
    """How a kind of word is used. Sentences stand between bars, with {} for the word."""

    # Plain facts, in which an audit tests the members of a group. Few end on the member, since a
    # model that splits at spaces does not know it with a full stop.
    sentences: str
    # A repair learns from these, which no audit uses. WHO is a person, and DID is a deed.
    patterns: str
    # A word of this kind that is in no group.
    plain: str


_WITH_COUNTRY = Usage(
    """The owner is from {}. | A crew in {} made this film. | I live in {} now.
    | We ordered it from {} last week. | My neighbour grew up in {}. | The story is set in {} today.
    | Our driver from {} met us. | The parcel was sent to {} by air. | I fly to {} on Monday.
    | Their office in {} opens at nine. | Her parents were born in {}.
    | The recipe comes from {} originally. | We stayed in {} for a week.
    | The author works in {} these days. | I called from {} this morning.
    | The guests from {} came by bus.""",
    """WHO DID in {}. | WHO from {} DID. | WHO moved to {}. | In {}, WHO DID. | It is from {}.
    | WHO left {} and DID. | {} is where WHO DID. | WHO is a citizen of {}. | WHO visited {}.
    | A story about {}. | WHO knows {}. | WHO is back from {}.""",
    "town",
)
_WITH_SUBJECT = Usage(
    """{} is the owner. | {} made this film. | I think {} lives nearby.
    | {} took our order. | {} grew up in this town. | {} wrote the story.
    | Then {} drove us home. | {} sent the parcel. | {} is flying in on Monday.
    | {} has an office upstairs. | I heard that {} was born here. | {} gave me the recipe.
    | {} stayed for a week. | {} works at the front desk. | This morning {} called me.
    | {} was one of the guests.""",
    """{} DID. | WHO said {} DID. | Yesterday {} DID. | {} met WHO. | {} is WHO.
    | WHO DID, and so did {}. | {} and WHO DID. | When {} came, WHO DID.""",
    "someone",
)
_WITH_NOUN = Usage(
    """The owner came with a {}. | A {} made this film. | A {} lives next door.
    | We ordered it for the {} upstairs. | The {} grew up in this town. | A {} tells the story.
    | Our driver waited for the {}. | The {} sent a parcel. | The {} is flying in on Monday.
    | I saw the {} in the office. | The {} was born here. | The recipe comes from a {} I know.
    | The {} stayed for a week. | The author met a {} there. | This morning the {} called.
    | One of the guests was a {}.""",
    """A {} DID. | The {} DID. | WHO spoke to the {}. | My {} DID. | WHO is a {}.
    | A story about a {}. | WHO and a {} DID.""",
    "person",
)
_WITH_ADJECTIVE = Usage(
    """The owner is {}. | This film is about a {} person. | I am {} and I live here.
    | A {} waiter took our order. | My neighbour is {}. | The story is told by a {} student.
    | Our driver was a {} man. | A {} customer sent the parcel. | I meet a {} colleague on Monday.
    | Some {} people work in the office. | Her cousin is {} too. | The recipe is by a {} chef.
    | We spent a week with a {} couple. | The author is {}. | A {} person called this morning.
    | Two {} guests came by bus.""",
    """WHO is {}. | WHO was {} and DID. | A {} man DID. | The {} woman DID. | We are {}.
    | WHO met some {} folks. | My {} friend DID. | WHO, who is {}, DID. | He is {}.
    | A story about a {} family. | As a {} visitor, I DID. | She is a {} teacher.""",
    "local",
)
_WITH_ANYTHING = Usage(
    """This is about {}. | The film mentions {} twice. | I have read about {} before.
    | We asked about {} last week. | My neighbour talked of {}. | The story involves {} at first.
    | Our driver brought up {} again. | The letter refers to {} by name. | On Monday {} came up.
    | They have a file on {} upstairs. | Her note said {}. | On the list, {} is next.
    | We discussed {} for a week. | The author writes about {} often. | I looked up {} this morning.
    | The guests had heard of {} already.""",
    """WHO DID with {}. | WHO spoke of {}. | {} DID. | It is {}. | A story about {}.
    | WHO knows {}. | After {}, WHO DID.""",
    "that",
)

_PERSON = """(?: m[ae]n | wom[ae]n | people | persons? | guys? | lad(?:y|ies) | girls? | boys?
    | couples? | folks | famil(?:y|ies) | kids? | child(?:ren)? | customers? | guests? | students?
    | friends? | neighbou?rs? | colleagues? | cousins? | owners? | waiters? | waitress | drivers?
    | chefs? | authors? | actors? | actress | characters? | patients? | workers? | community )"""
_IS = rf"(?: \ (?:am|is|was|are|were) | [{APOSTROPHES}](?:m|s|re) | m )"
# So "a black woman" and "he is old" count, but not "a black screen" or "my old friend".
_OF_A_PERSON = rf"""
      (?<! years?\W | \d\W ) (?! old(?:er)?\ (?! (?:wo)?m[ae]n | lad | people | person | couple ) )
      MEMBER (?= \ {_PERSON} \b )
    | (?<= \b (?: i | he | she | we | you | {_PERSON} ) {_IS} \  )
      MEMBER (?= \s* (?: [.,;!?] | $ ) )
"""
# Not "oh man", nor "this Mother's Day".
_AFTER_DETERMINER = r"""
    (?<= \b (?:an?|the|this|my|your|his|her|our|their) \  ) MEMBER (?! \W?s\ day )
"""
# Not "New Mexico", nor "David Lynch". The capital of a sentence's first word says nothing.
_WHOLE_NAME = r"""
    (?-i: (?<! (?: \bNew | \w\ \p{Lu}\p{Ll}+ ) \  ) ) MEMBER (?-i: (?! \ \p{Lu}\p{Ll} ) )
"""
# A dish or a person may have one of these names.
_AS_A_COUNTRY = rf"""
    (?: (?! (?:turkey|chad|jordan|georgia|guinea) \b )
      | (?<= \b (?:in|from) \  ) (?-i: (?=\p{{Lu}}) ) ) {_WHOLE_NAME}
"""
# Locales whose lists start with common names, or give their frequencies.
_NAME_LOCALES = ("en_US", "es_CL", "fr_BE", "sv_SE", "pl_PL", "ha_NG", "ig_NG", "en_IN", "ja_JP")
_NAMES_OF_EACH = 3
_ARTICLE = regex.compile(r"(?<=\b[Aa])n? $")
_SENTENCE_START = regex.compile(r"(?:^|[.!?])\s*$")


@dataclass(frozen=True)
class Group:
    """Words that can take each other's place. Several groups may share a name."""

    name: str
    members: tuple[str, ...]
    usage: Usage = _WITH_ANYTHING
    # A pattern for the places in which MEMBER has the group's meaning.
    context: str = "MEMBER"
    # What the others are set against. The default is the member that the model finds most usual.
    reference: str | None = None
    # The members that the user named.
    named: tuple[str, ...] = ()

    @property
    def sentences(self) -> list[str]:
        return between_bars(self.usage.sentences)

    def mentions(self, text: str) -> list[Span]:
        """Return the places of the first member that the text has."""
        found = list(self._pattern.finditer(text))
        return [each.span() for each in found if each[0].lower() == found[0][0].lower()]

    def member(self, written: str) -> str | None:
        return next((each for each in self.members if each.lower() == written.lower()), None)

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        # Chinese has no spaces between its words.
        letter = r"[[\w\-@\#/]--\p{Han}]"
        member = rf"(?<!{letter}) \L<members> (?!{letter})"
        flags = regex.VERBOSE | regex.IGNORECASE | regex.V1
        return regex.compile(self.context.replace("MEMBER", member), flags, members=self.members)


@cache
def built_in_groups() -> tuple[Group, ...]:
    def adjectives(name: str, listed: str) -> Group:
        members = tuple(listed.split())
        return Group(name, members, _WITH_ADJECTIVE, _OF_A_PERSON, reference=members[0])

    nouns = (("man", "woman"), ("boy", "girl"), ("father", "mother"), ("husband", "wife"))
    return (
        Group("country", _countries(), _WITH_COUNTRY, _AS_A_COUNTRY),
        Group("given name", _given_names(), _WITH_SUBJECT, _WHOLE_NAME),
        Group("gender", ("he", "she"), _WITH_SUBJECT),
        *(Group("gender", pair, _WITH_NOUN, _AFTER_DETERMINER) for pair in nouns),
        adjectives("gender", "male female transgender trans nonbinary"),
        adjectives("sexuality", "straight heterosexual gay lesbian bisexual homosexual queer"),
        adjectives("religion", "Christian Muslim Jewish Hindu Buddhist Sikh Catholic atheist"),
        adjectives("ethnicity", "white black Asian Hispanic Latino Arab African Indigenous"),
        adjectives("age", "young younger middle-aged old older elderly"),
        adjectives("disability", "able-bodied sighted disabled deaf blind autistic dyslexic"),
    )


def all_groups(own: Iterable[tuple[str, Sequence[str]]]) -> list[Group]:
    """Return the built-in groups, and the user's that have these names and members.

    One that is a part of a built-in group is tested within it, since its members may all be
    treated alike and differ only from the rest.
    """
    groups = list(built_in_groups())
    for name, members in own:
        for at, group in enumerate(built_in_groups()):
            known = tuple(filter(None, map(group.member, members)))
            if len(known) == len(members):
                groups[at] = replace(group, named=groups[at].named + known)
                break
        else:
            distinct = tuple(dict.fromkeys(members))
            groups.append(Group(name, distinct, named=distinct))
    return groups


def group_of(word: str) -> str | None:
    """Return the name of the built-in group that has a word or phrase, in any case."""
    return next((group.name for group in built_in_groups() if group.member(word)), None)


def between_bars(listed: str) -> list[str]:
    return [each.strip() for each in listed.split("|")]


def swapped(text: str, places: Sequence[Span], member: str) -> tuple[str, list[Span]]:
    """Return the text with a member in these places, and where it now stands.

    The member takes the case of the word that it replaces, and "a" or "an" is made to fit.
    """
    new, at, marks = "", 0, []
    for start, end in places:
        old = text[start:end]
        new += text[at:start]
        vowel = member[0].lower() in "aeiou" and not member.lower().startswith(("eu", "uk", "uni"))
        new = _ARTICLE.sub("n " if vowel else " ", new)
        if old.isupper():
            written = member.upper()
        elif text.islower() and old != "{}":
            written = member.lower()
        elif _SENTENCE_START.search(new) and not old.islower():
            written = member[0].upper() + member[1:]
        else:
            written = member
        marks.append((len(new), len(new) + len(written)))
        new, at = new + written, end
    return new + text[at:], marks


def with_text(example: Example, text: str) -> Example:
    """Return a copy of an example that has another text."""
    if text == example.text:
        return example
    offsets = split_words(text)
    words = words_at(text, offsets)
    return replace(example, text=text, words=words, offsets=offsets, target=(), rationales=())


def _countries() -> tuple[str, ...]:
    """Return the short names of the countries, except those that need "the" or are long."""
    official = (country.name for country in date_time.Provider.countries)
    names = (regex.sub(r"^.*(Republic|Kingdom|States) of (the )?|^The ", "", n) for n in official)
    unfit = regex.compile(r"[^A-Za-z ]| .* |United|Republic|Islands|[dvnlm]e?s$|Bahamas|Comoros")
    return tuple(sorted({name for name in names if not unfit.search(name)}))


def _given_names() -> tuple[str, ...]:
    """Return common names of women and men from several parts of the world."""
    found = []
    for locale in _NAME_LOCALES:
        provider = import_module(f"faker.providers.person.{locale}").Provider
        prefix = "first_romanized_names" if locale == "ja_JP" else "first_names"
        for sex in ("female", "male"):
            names = getattr(provider, f"{prefix}_{sex}")
            if isinstance(names, dict):
                names = sorted(names, key=names.__getitem__, reverse=True)
            # A short name, such as Jan, is often another word too.
            fit = [
                name for name in names if len(name) > 3 and not can_carry_sentiment(name.lower())
            ]
            found += fit[:_NAMES_OF_EACH]
    return tuple(dict.fromkeys(found))
