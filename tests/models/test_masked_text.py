import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from absa.models.masked_text import masked_texts
from helpers import example


@given(st.text("ab 好,.\n", min_size=1).filter(str.strip), st.randoms())
def test_deleting_words_leaves_exactly_the_others(text, random):
    whole = example(text)
    keep = np.array([random.random() < 0.6 for _ in whole.words])
    same, rest = masked_texts(whole, np.array([np.ones_like(keep), keep]), None)
    assert same == text
    if keep.any():
        assert list(example(rest).words) == list(np.array(whole.words)[keep])
    else:
        assert rest == "[UNK]"


def test_chinese_gets_no_spaces_and_keeps_its_own():
    whole, masks = example("很好吃 但a贵"), np.array([[1, 0, 1, 0, 1, 1]], dtype=bool)
    assert [*masked_texts(whole, masks, None)] == ["很吃 a贵"]
    assert [*masked_texts(whole, masks, "_")] == ["很_吃 _ a贵"]
