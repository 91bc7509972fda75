import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from models import small

from absa.models.classifier import ModelError
from absa.models.tokens.published import AS_PUBLISHED, PublishedTokenizer
from helpers import example

PARTS = [
    "don't",
    "unaffordable",
    " tea",
    " ",
    "  ",
    "\n",
    "!!",
    "好吃",
    "👍",
    "\u200b",
    "</s>",
    "<unk>",
]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=12).map("".join).filter(str.strip)


@settings(max_examples=300)
@given(
    TEXTS,
    st.none() | TEXTS,
    st.sampled_from(small.KINDS),
    st.fixed_dictionaries(
        {
            "truncation_side": st.sampled_from(["left", "right"]),
            "model_max_length": st.sampled_from([7, 8, 16, 512]),
            "split_special_tokens": st.booleans(),
        }
    ),
    st.booleans(),
)
def test_the_unmasked_row_is_the_tokenizers_and_no_mask_outgrows_it(
    text, aspect, kind, options, question_first
):
    words, opinion = small.tokenizer(kind, **options), example(text, aspect=aspect)
    inputs = AS_PUBLISHED.model_copy(update={"question_first": question_first})
    table = PublishedTokenizer(words, inputs, words.model_max_length).tokenize(opinion)
    parts = (aspect, text) if aspect and question_first else (text, aspect)
    expected = words(*parts, truncation=True, return_token_type_ids=True)
    assert table.unmasked().ids[0].tolist() == expected.input_ids
    assert table.unmasked().segments[0].tolist() == expected.token_type_ids

    masks = np.random.default_rng(0).random((20, len(opinion.words))) < 0.7
    unseen_kept = masks | ~np.isin(range(len(opinion.words)), table.seen)
    for removal in ("mask", "delete"):
        rows = table.rows(masks, removal)
        assert rows.lengths.max() <= words.model_max_length
        assert (rows.ids[:, 0] == words.cls_token_id).all()
        assert (rows.ids[range(20), rows.lengths - 1] == words.eos_token_id).all()
        np.testing.assert_array_equal(table.rows(unseen_kept, removal).ids, rows.ids)


@pytest.mark.parametrize(
    ("side", "seen", "hidden", "scores"),
    [
        ("right", range(2), "<s> tea <mask> </s>", [1, 2 + 3]),
        ("left", range(1, 3), "<s> <mask> soup </s>", [1 + 2, 3]),
    ],
)
def test_a_word_that_is_cut_in_two_is_seen(side, seen, hidden, scores):
    words = small.tokenizer(truncation_side=side)
    table = PublishedTokenizer(words, AS_PUBLISHED, 5).tokenize(example("tea unaffordable soup"))
    assert table.seen == seen
    row = table.rows(np.array([[True, False, True]]), "mask").ids[0]
    assert " ".join(words.convert_ids_to_tokens(row.tolist())) == hidden
    assert table.word_scores(np.arange(5.0), "sum").tolist() == scores


def test_a_text_of_which_nothing_fits_is_the_models_failure():
    with pytest.raises(ModelError, match="tea: "):
        PublishedTokenizer(small.tokenizer(), AS_PUBLISHED, 3).tokenize(
            example("tea", aspect="tea")
        )
