from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from absa.data.checks import new_example
from absa.data.passages import MOST_WORDS, excerpt, opinion_passages, sentences


def texts_of(text):
    review = new_example("1", text)
    return [excerpt(review, words).text for words in sentences(review)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Good tea.", "Bad soup!!", "Why?"],
        ["Good tea . . .", "bad soup"],
        ['He said "never again."', "We left."],
        ["Mr. Tea costs 3.50 at example.com.", "Fair."],
        ["Pros: light\n", "Cons: loud"],
    ],
)
def test_a_review_is_cut_at_the_ends_of_its_sentences(expected):
    assert texts_of(" ".join(expected)) == [each.strip() for each in expected]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["tea " * 30, "tea", ".", ",", '"', "!", "\n", "but"]), max_size=20)
)
def test_sentences_hold_every_word_once_and_none_is_too_long(parts):
    review = new_example("1", " ".join(["Tea", *parts]))
    found = sentences(review)
    assert [word for words in found for word in words] == list(range(len(review.words)))
    assert all(0 < len(words) <= MOST_WORDS for words in found)


def test_opinions_are_cut_to_their_passages_and_equal_ones_merged():
    review = new_example("1", "I came. The tea is hot and fresh. Slow, but worth it.")
    tea = replace(review, aspect="tea", target=(4,), label="positive")
    opinions = [
        replace(tea, rationales=((6,),)),
        replace(tea, rationales=((8,),)),
        replace(review, label="negative", rationales=((10,),)),
        replace(review, label="positive", rationales=((13, 14),)),
    ]
    found = opinion_passages(opinions)
    assert [each.text for each in found] == ["The tea is hot and fresh.", "Slow,", "but worth it."]
    assert (found[0].target, found[0].rationales) == ((1,), ((3, 5),))
    assert len({each.sentence for each in found}) == 3
