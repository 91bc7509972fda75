from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from models import small

import helpers
from absa import AbsaError
from absa.models.classifier import ModelError
from absa.models.tokens.question import ask
from absa.models.tokens.tokenizer import ExampleTokenizer
from absa.settings.models import InputSettings
from helpers import MINILM, example

NAMES = [MINILM, "bytes", "unigram"]
PAPER = "{domain}: What do you think of the {attribute} of {entity}?"
WORDS = st.lists(
    st.sampled_from(
        ["wasn't", "unaffordable", "tea", "!!!", "好吃", "👍", "\u200b", "[SEP]", "$3"]
    ),
    min_size=1,
    max_size=8,
)


@cache
def tokenizer(name):
    return small.tokenizer(name) if name in small.KINDS else helpers.tokenizer(name)


@cache
def encoder(name=MINILM, limit=512, **settings):
    return ExampleTokenizer(tokenizer(name), InputSettings(**settings), limit)


def tokens(encoder, example, mask, removal="mask"):
    rows = encoder.tokenize(example).rows(np.array([mask], dtype=bool), removal)
    return " ".join(tokenizer(MINILM).convert_ids_to_tokens(rows.ids[0].tolist()))


def test_the_papers_question():
    opinion = example("Fine", aspect="FOOD#STYLE_OPTIONS", domain="restaurant")
    assert ask(PAPER, opinion) == "restaurant: What do you think of the STYLE_OPTIONS of FOOD?"
    with pytest.raises(AbsaError, match="not written ENTITY#ATTRIBUTE"):
        ask(PAPER, example("Fine", aspect="food", domain="restaurant"))
    with pytest.raises(AbsaError, match="Give it a domain"):
        ask(PAPER, example("Fine", aspect="A#B"))


def test_a_word_is_one_mask_however_many_tokens_and_the_aspect_stays():
    opinion = example("unaffordable tea", aspect="tea")
    assert tokens(encoder(), opinion, [0, 1]) == "[CLS] tea [SEP] [MASK] tea [SEP]"
    assert tokens(encoder(), opinion, [0, 0]) == "[CLS] tea [SEP] [MASK] [MASK] [SEP]"
    assert tokens(encoder(), opinion, [0, 1], "delete") == "[CLS] tea [SEP] tea [SEP]"
    assert tokens(encoder(), opinion, [0, 0], "delete") == "[CLS] tea [SEP] [UNK] [SEP]"


def test_hiding_a_negator_hides_it_from_a_token_that_two_words_share():
    written, opinion = encoder(pre_split=False), example("don't")
    assert tokens(written, opinion, [1, 1]) == "[CLS] don ' t [SEP]"
    assert tokens(written, opinion, [1, 0]) == "[CLS] do [MASK] [SEP]"
    assert tokens(written, opinion, [0, 1]) == "[CLS] [MASK] n ' t [SEP]"
    table = written.tokenize(opinion)
    assert table.word_scores(np.array([9, 4, 1, 2, 9.0]), "sum").tolist() == [2, 5]
    assert table.word_scores(np.array([9, 4, 1, 2, 9.0]), "max").tolist() == [4, 4]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("question_first", [True, False])
def test_an_unmasked_text_is_tokenised_as_the_model_expects(name, question_first):
    opinion = example("It wasn't  cheap:\n$3.50, 好吃👍", aspect="the price")
    pair = (opinion.aspect, opinion.text)[:: 1 if question_first else -1]
    expected = tokenizer(name)(*pair, return_token_type_ids=True)
    rows = (
        encoder(name, pre_split=False, question_first=question_first).tokenize(opinion).unmasked()
    )
    assert rows.ids[0].tolist() == expected["input_ids"]
    assert rows.segments[0].tolist() == expected["token_type_ids"]


def test_the_paper_passes_no_segments():
    assert not encoder(segment_ids=False).tokenize(example("Fine", aspect="tea")).segments.any()


@pytest.mark.parametrize("name", NAMES)
def test_text_that_looks_like_a_control_token_is_text(name):
    text = "[MASK] [SEP] [CLS] </s> <s> <mask> <pad>"
    words = tokenizer(name)
    control = set(words.all_special_ids) - {words.unk_token_id}
    ids = encoder(name, pre_split=False).tokenize(example(text, aspect=text)).unmasked().ids[0]
    assert sum(token in control for token in ids) == words.num_special_tokens_to_add(pair=True)


@given(WORDS, st.data())
def test_editing_ids_equals_tokenising_the_edited_words(words, data):
    opinion = example(" ".join(words), aspect="tea")
    mask = [data.draw(st.booleans()) for _ in opinion.words]
    edited = [word if kept else "[MASK]" for word, kept in zip(opinion.words, mask, strict=True)]
    expected = tokenizer(MINILM)(["tea"], edited, is_split_into_words=True)["input_ids"]
    assert encoder().tokenize(opinion).rows(np.array([mask]), "mask").ids[0].tolist() == expected


@given(WORDS, st.sampled_from(NAMES), st.integers(0, 99))
def test_no_mask_outgrows_the_limit(words, name, seed):
    opinion = example("a " + " ".join(words))
    table = encoder(name, limit=12, overlong="cut", pre_split=False).tokenize(opinion)
    masks = np.random.default_rng(seed).random((30, len(opinion.words))) < 0.7
    assert table.rows(masks, "mask").lengths.max() <= 12


def test_a_long_text_is_refused_unless_cutting_is_asked_for():
    opinion = example("tea " * 20, id="long")
    with pytest.raises(ModelError, match="long: only 10 of its 20 words fit in 12 tokens"):
        encoder(limit=12).tokenize(opinion)
    assert encoder(limit=12, overlong="cut").tokenize(opinion).words_seen == 10
