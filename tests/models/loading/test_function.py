import numpy as np
import pytest

import absa
from absa.models.classifier import ModelError
from helpers import example, lexicon


def test_a_function_gets_the_aspect_unchanged_its_own_mask_token_and_never_an_empty_text():
    seen = []

    def function(texts, aspects):
        seen.extend(zip(texts, aspects, strict=True))
        return lexicon(texts)

    model = absa.load(function, mask_token="_")
    opinion, masks = example(" tea,awful", aspect="tea"), [[1, 1, 1], [1, 0, 1], [0, 0, 0]]
    model.probabilities(opinion, masks)
    model.with_removal("delete").probabilities(opinion, masks)
    texts = [" tea,awful", " tea _ awful", " _ _ _", " tea,awful", " tea awful", "[UNK]"]
    assert seen == [(text, "tea") for text in texts]
    assert model.check([opinion]) == []
    assert "no parameter called `aspects`" in absa.load(lexicon).check([opinion])[0]


def test_outputs_are_merged_and_may_be_independent():
    stars = absa.load(lambda texts: [[0.1, 0.2, 0.7]] * len(texts), labels=["bad", "good", "bad"])
    assert stars.labels == ("bad", "good")
    np.testing.assert_allclose(stars.probabilities("tea", [True]), [[0.8, 0.2]])
    several = absa.load(lambda texts: [[0.9, 0.8]] * len(texts), multi_label=True)
    assert several.probabilities("tea", [True]).tolist() == [[0.9, 0.8]]


@pytest.mark.parametrize(
    ("function", "message", "of_one_text"),
    [
        (lambda texts: [[2.0, -1.0]] * len(texts), "softmax", True),
        (lambda texts: [[0.9, 0.8]] * len(texts), "multi_label=True", True),
        (lambda texts: [[np.nan, 1.0]] * len(texts), "between 0 and 1", True),
        (lambda texts: 1 / 0, "raised ZeroDivisionError: division by zero", True),
        (lambda texts: [0.5] * len(texts), r"shape \(1, 2\), not \(1,\)", False),
        (lambda texts: [{"label": "good"}] * len(texts), "a row of probabilities", False),
    ],
)
def test_a_function_that_does_not_give_probabilities_is_told_so(function, message, of_one_text):
    with pytest.raises(absa.AbsaError, match=message) as caught:
        absa.load(function).probabilities("tea", [True])
    assert isinstance(caught.value, ModelError) == of_one_text


@pytest.mark.parametrize(
    "option",
    [
        {"tokenizer": "words"},
        {"revision": "main"},
        {"prompt": "{text}"},
        {"chat_template": False},
        {"score_range": (0, 1)},
        {"trust_remote_code": True},
        {"question": ""},
        {"mask_token": " "},
        {"labels": "bad,good"},
        {"name": ""},
    ],
    ids=lambda option: next(iter(option)),
)
def test_no_keyword_is_ignored(option):
    with pytest.raises(absa.AbsaError, match=next(iter(option))):
        absa.load(lexicon, **option)
