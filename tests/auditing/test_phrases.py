import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.auditing.editing import Edit, edited
from absa.auditing.phrases import Part, Phrase, Text, named_phrase
from absa.auditing.suspects import Judge
from helpers import example


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("It isn’t very Good.", ["it", "isn't", "not good", "."]),
        ("Never boring, not.", ["never boring", ",", "not", "."]),
        ("房间不太干净", ["房", "间", "不干", "净"]),
    ],
)
def test_negation_stays_with_its_word(text, keys):
    assert [term.key for term in Text(example(text)).terms] == keys


def test_a_found_word_does_not_count_under_negation_but_a_named_one_does():
    text = Text(example("Good tea , not good cake"))
    assert Phrase("good", ((Part.of("good"),),)).words_in(text) == (0,)
    assert named_phrase("good", ["GOOD"]).words_in(text) == (0, 4)


@given(st.integers(0, 7), st.integers(0, 7), st.sampled_from(["", "New York", "#tag", "很好"]))
def test_an_edit_changes_only_its_own_words(one, other, new):
    before, (start, stop) = example("It isn't 好吃, at all"), sorted((one, other))
    after, marks = edited(before, [Edit(start, stop, new)])
    assert after.words == before.words[:start] + example(new).words + before.words[stop:]
    assert [after.text[a:b] for a, b in marks] == [new] * bool(new)


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        *(
            (word, "")
            for word in ("awful", "overpriced", "ugliest", "but", "!!", "😀", "Hope", "ughhh")
        ),
        ("Mirka", "a name or a place"),
        ("tuesday", "a name or a place"),
        ("gloopy", "in no dictionary"),
        ("froze", "in no sentiment lexicon"),
        ("4/10", "perhaps a rating"),
        ("example.org", "a tag"),
        ("pizza", "an aspect word"),
        ("1994", "a number"),
        ("<br />", "a tag"),
        ("the", "a function word"),
        ("📷", "punctuation or a symbol"),
        ("number", "a noun"),
        ("window", "a noun"),
    ],
)
def test_why_a_word_is_suspect(word, reason):
    text = "The gloopy pizza that Hope and Mirka had by the window"
    corpus = [Text(example(text, aspect="pizza"))] * 3
    assert Judge(corpus).reason(named_phrase(word, [word])) == reason


def test_in_another_language_no_word_is_suspect_for_missing_from_the_lexicon():
    judge = Judge([Text(example("Das Essen schmeckte leider schrecklich , 1994"))] * 2)
    assert not judge.knows_language
    assert [judge.reason(named_phrase(w, [w])) for w in ("schrecklich", "1994")] == ["", "a number"]


def test_a_capital_in_a_title_makes_no_name():
    judge = Judge([Text(example("An Excellent Stay By The Sea"))] * 3)
    assert judge.has_sentiment("excellent")
