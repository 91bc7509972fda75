from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.data.words import find_phrase, split_words, text_key, words_at

TEXTS = st.text() | st.text("an't’s -.,!$3:)好é\u0301\u200d👍\u00a0\n", max_size=30)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It isn't John's.", "It is n't John 's ."),
        ("I can’t, they’ll", "I ca n’t , they ’ll"),
        ("W-O-W!!!! $20.50 (approx)...", "W-O-W !!!! $ 20.50 ( approx ) ..."),
        ("good,bad.ugly :)", "good , bad . ugly :)"),
        ("iPhone很好用。", "iPhone 很 好 用 。"),
        ("yes👍🏽👨‍👩‍👧 cafe\u0301", "yes 👍🏽 👨‍👩‍👧 cafe\u0301"),
    ],
)
def test_words(text, words):
    assert words_at(text, split_words(text)) == tuple(words.split())


@given(TEXTS)
def test_words_are_the_text_without_its_spaces(text):
    offsets = split_words(text)
    assert "".join(words_at(text, offsets)) == "".join(text.split())
    assert all(start < end for start, end in offsets)
    assert all(left[1] <= right[0] for left, right in pairwise(offsets))


@given(TEXTS, st.data())
def test_any_run_of_words_is_found_where_it_stands(text, data):
    offsets = split_words(f"so {text}")
    words = words_at(f"so {text}", offsets)
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1))
    phrase = f"so {text}"[offsets[first][0] : offsets[last][1]]
    assert tuple(range(first, last + 1)) in find_phrase(words, phrase)


def test_whole_words_are_preferred_to_parts():
    assert find_phrase(["price", "of", "rice"], "Rice") == [(2,)]
    assert find_phrase(["over-priced"], "priced") == [(0,)]
    assert find_phrase(["the", "attic"], "heat") == []


def test_copies_of_a_sentence_share_a_key():
    assert text_key("It wasn't GOOD!") == text_key("it was n ' t good")
    assert text_key("!!!") != text_key("???")
