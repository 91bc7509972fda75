import numpy as np
import pytest
from models.small import own_classifier

from absa import AbsaError
from absa.models.classifier import Query, predict
from absa.models.tokens.hiding import hide
from helpers import example

OPINION = example("I don't like the unbelievably salty soup, it's cold!!", aspect="food")


@pytest.mark.parametrize("removal", ["mask", "delete"])
@pytest.mark.parametrize(("kind", "pre_split"), [("wordpiece", True), ("bytes", False)])
def test_the_remainder_is_answered_as_the_whole_with_words_hidden(kind, pre_split, removal):
    random = np.random.default_rng(0)
    classifier = own_classifier("bert", kind, pre_split=pre_split)
    whole = classifier.example_tokenizer.tokenize
    for _ in range(8):
        classifier.example_tokenizer.tokenize = whole
        left = random.random(len(OPINION.words)) < 0.6
        masks = np.vstack([left, left & (random.random((5, len(left))) < 0.7)])
        [expected] = classifier.probabilities([Query(OPINION, masks)], removal)
        kept = {OPINION.id: tuple(np.flatnonzero(left).tolist())}
        [remainder] = hide(classifier.example_tokenizer, [OPINION], kept, removal)
        [found] = classifier.probabilities([Query(remainder, masks[:, left])], removal)
        np.testing.assert_allclose(found, expected, atol=1e-5)
        table = classifier.example_tokenizer.tokenize(remainder)
        shares = table.word_scores(np.ones(table.unmasked().lengths[0]), "sum")
        assert len(shares) == left.sum()
        assert shares.min() > 0


def test_each_remaining_word_is_linked_to_its_own_tokens():
    classifier = own_classifier()
    [remainder] = hide(classifier.example_tokenizer, [OPINION], {OPINION.id: (3, 5, 7)}, "mask")
    table = classifier.example_tokenizer.tokenize(remainder)
    ids = table.unmasked().ids[0]
    spelt = [
        classifier.tokenizer.decode(ids[table.links[table.links[:, 1] == w, 0]]).replace(" ##", "")
        for w in range(3)
    ]
    assert spelt == ["like", "unbelievably", "soup"]


def test_an_example_with_no_word_left_is_not_explained():
    assert hide(own_classifier().example_tokenizer, [OPINION], {OPINION.id: ()}, "delete") == []


def test_a_text_never_gets_the_tokens_of_another_with_its_id():
    classifier, other = own_classifier(), example("great tea", id=OPINION.id)
    kept, expected = {OPINION.id: (0, 1)}, predict(classifier, [other])
    with pytest.raises(AbsaError, match="two different examples have the id"):
        hide(classifier.example_tokenizer, [OPINION, other], kept, "mask")
    assert len(hide(classifier.example_tokenizer, [OPINION, OPINION], kept, "mask")) == 2
    assert predict(classifier, [other]) == expected
