"""Whether a phrase carries sentiment, and if not, what it is.

No lexicon is complete, so a word that they lack may still carry sentiment. A phrase is known to
have none only by what it is, such as a tag, a name or a noun.
"""

from collections import Counter
from collections.abc import Sequence

import regex

from absa.asw.rule_table import DEGREE_ADVERBS, NEGATORS
from absa.auditing.groups import group_of
from absa.auditing.phrases import Form, Phrase, Place, Text
from absa.auditing.sentiment_words import CHINESE_WORDS, can_carry_sentiment, parts_of_speech
from absa.data.function_words import closed_class_words
from absa.data.words import find_phrase, fold, is_chinese

_NAME, _FIXED, _NOUN = "a name or a place", "a fixed phrase", "a noun"
_FUNCTION_WORD, _RATING, _SYMBOL = "a function word", "perhaps a rating", "punctuation or a symbol"
UNKNOWN, _UNLISTED = "in no dictionary", "in no sentiment lexicon"
# A phrase is called by the first that one of its words is.
_KINDS = (
    "a tag", "a code", _RATING, "a number", _NAME, "an aspect word", _NOUN, UNKNOWN, _UNLISTED,
    _FUNCTION_WORD, _SYMBOL,
)  # fmt: skip
MAY_HAVE_SENTIMENT = frozenset((_RATING, UNKNOWN, _UNLISTED, _SYMBOL))

# They have no polarity of their own, but a good model heeds them.
_SHIFTERS = {
    *NEGATORS, *DEGREE_ADVERBS, "but", "however", "although", "though", "yet", "despite", "only",
    "too", "instead", "except", "unless", "if", "would", "should", "could", "但", "却",
}  # fmt: skip
# Exclamations, emoticons, and emoji of faces, hands, hearts and stars.
_EXPRESSIVE = regex.compile(r"[!?！？]+|[:;]-?[()dp]|[😀-🙏🤐-🤯🥰-🥺👌-👏💓-💜☹☺❤♥★☆⭐🌟💩💯🔥].*")
_TAG = regex.compile(r"<.*>|.*[#@_\[\]{}|<>].*|.*\pL\.\pL{2}.*")
_LIKE_A_RATING = regex.compile(r"(\d|10|100)([.,]\d)?(/\d+|-?stars?)?|stars?")
_SENTENCE_OPENERS = frozenset('.!?:"“(>')
# The share of a text's words that an English dictionary has, if the text is in English.
_IN_ENGLISH = 0.55
_MOSTLY = 0.8


class Judge:
    """Goes by the lexicons, by a dictionary, and by how the corpus writes each word."""

    def __init__(self, corpus: Sequence[Text]) -> None:
        self._corpus = corpus
        vocabulary = {key for text in corpus for key in text.folded}
        self._function_words = closed_class_words(vocabulary)
        self._chinese = CHINESE_WORDS if any(map(is_chinese, vocabulary)) else frozenset()
        self._known = set(filter(_is_english_or_chinese, vocabulary))
        kinds = ("all", "foreign", "opinion", "aspect", "inside", "capital")
        self._uses: dict[str, Counter[str]] = {kind: Counter() for kind in kinds}
        self.foreign_texts = 0
        for text in corpus:
            self._count(text)
        self.knows_language = 2 * self.foreign_texts <= len(corpus)

    def has_sentiment(self, key: str) -> bool:
        first = key[0] if is_chinese(key) else key.split(" ")[0]
        if first in _SHIFTERS or first.endswith("n't") or _EXPRESSIVE.fullmatch(key):
            return True
        # The lexicons count some words for people, such as "gay", as opinions.
        if can_carry_sentiment(key):
            return group_of(key) is None
        in_chinese_opinions = key not in self._function_words and self._mostly("opinion", key, 0.5)
        return key in self._chinese or in_chinese_opinions

    def reason(self, phrase: Phrase) -> str:
        """Return why a phrase is suspect, or "". A group is suspect if one of its members is."""
        return next(filter(None, (self._reason(phrase, form) for form in phrase.forms)), "")

    def sentiment_terms(self, phrase: Phrase) -> list[int]:
        """Return the numbers of the terms whose sentiment may be all that a phrase's effect is."""
        # In "I went to Best Buy", capitals make a name. In "Great Phone! I ...", they are a title.
        is_name = self._is_capitalised(phrase) and self.usual_place(phrase) != "start"
        if is_name or (phrase.named and len(phrase.forms) > 1):
            return []
        keys = [key for part in phrase.forms[0] for key in part.keys]
        laden = [key for key in keys if self.has_sentiment(key)]
        content = [key for key in keys if key not in laden and key not in self._function_words]
        # If "support" is seldom seen outside "sent via support app", it is no opinion here.
        texts = len(self._texts_with(phrase))
        if len(content) > 1 and all(2 * texts >= self._uses["all"][key] for key in laden):
            return []
        return [number for number, key in enumerate(keys) if key in laden]

    def usual_place(self, phrase: Phrase) -> Place:
        """Say whether a phrase mostly opens its texts or closes them, as a signature does."""
        places: Counter[Place] = Counter()
        texts = self._texts_with(phrase)
        for text in texts:
            words = phrase.words_in(text)
            places["start"] += not any(map(str.isalnum, text.folded[: words[0]]))
            places["end"] += not any(map(str.isalnum, text.folded[words[-1] + 1 :]))
        usual = (place for place, count in places.items() if count >= max(_MOSTLY * len(texts), 3))
        return next(usual, "anywhere")

    def _reason(self, phrase: Phrase, form: Form) -> str:
        keys = [key for part in form for key in part.keys]
        whole = "".join(keys) if is_chinese(keys[0]) else "-".join(keys)
        others = [key for key in keys if not self.has_sentiment(key)]
        kinds = set(map(self._kind, others))
        if not others or "" in kinds or whole in self._chinese:
            return ""
        if len(keys) > 1 and can_carry_sentiment(whole, in_parts=False):
            return ""
        is_signature = len(keys) > 2 and self.usual_place(phrase) != "anywhere"
        if len(others) < len(keys) and (is_chinese(whole) or kinds <= {_FUNCTION_WORD, _SYMBOL}):
            return ""
        kind = min(kinds, key=_KINDS.index)
        if len(keys) == 1 or len(form) > 1 or _KINDS.index(kind) <= _KINDS.index(_NAME):
            return kind
        if self._is_capitalised(phrase):
            return _NAME
        return _FIXED if kind == _NOUN or is_signature else kind

    def _kind(self, key: str) -> str:
        """Return what a word without known sentiment is, or "" if it is of another language."""
        has_letters, has_digits = any(map(str.isalpha, key)), any(map(str.isdigit, key))
        if not (has_letters or has_digits):
            return _SYMBOL
        if _TAG.fullmatch(key):
            return "a tag"
        if _LIKE_A_RATING.fullmatch(key):
            return _RATING
        if has_digits:
            return "a code" if has_letters else "a number"
        if self._mostly("aspect", key, 0.5):
            return "an aspect word"
        if self._mostly("foreign", key, 0.6):
            return ""
        if key in self._function_words:
            return _FUNCTION_WORD
        tags = parts_of_speech()
        is_proper = key not in tags and tags.get(key.capitalize(), "").startswith("NNP")
        if is_proper or self._mostly("capital", key, _MOSTLY, "inside"):
            return _NAME
        if tags.get(key, "").startswith("NN") and not can_carry_sentiment(key):
            return _NOUN
        return _UNLISTED if key in tags or is_chinese(key) else UNKNOWN

    def _mostly(self, kind: str, key: str, share: float, among: str = "all") -> bool:
        return self._uses[kind][key] >= max(share * self._uses[among][key], 2)

    def _is_capitalised(self, phrase: Phrase) -> bool:
        if not phrase.is_title:
            return False
        texts = self._texts_with(phrase)
        written = phrase.forms[0][0].written
        return sum(written in text.example.text for text in texts) >= _MOSTLY * len(texts)

    def _texts_with(self, phrase: Phrase) -> list[Text]:
        return [text for text in self._corpus if phrase.words_in(text)]

    def _count(self, text: Text) -> None:
        example, keys, uses = text.example, text.folded, self._uses
        uses["all"].update(keys)
        words = [key for key in keys if key.isalpha()]
        if sum(key in self._known for key in words) < _IN_ENGLISH * len(words):
            self.foreign_texts += 1
            uses["foreign"].update(keys)
        uses["aspect"].update(keys[word] for word in aspect_words(text))
        # A Chinese word is several of ours.
        opinions: set[int] = set()
        for at in range(len(keys)) if self._chinese else ():
            for end in range(at + 2, min(at + 4, len(keys)) + 1):
                if "".join(keys[at:end]) in self._chinese:
                    opinions.update(range(at, end))
        uses["opinion"].update(keys[word] for word in opinions)
        # In a title, a capital says nothing.
        if sum(word[0].isupper() for word in example.words) > sum(map(str.islower, example.words)):
            return
        for before, word in zip(example.words, example.words[1:], strict=False):
            if before[-1] not in _SENTENCE_OPENERS:
                uses["inside"][fold(word)] += 1
                uses["capital"][fold(word)] += word[0].isupper() and not word.isupper()


def aspect_words(text: Text) -> set[int]:
    """Return the words that name what an example is about."""
    example = text.example
    places = find_phrase(example.words, example.aspect) if example.aspect else []
    return set(example.target).union(*places)


def _is_english_or_chinese(key: str) -> bool:
    is_listed = parts_of_speech().get(key, "FW") not in ("FW", "NNP")
    return is_listed or key == "i" or is_chinese(key) or can_carry_sentiment(key)
