import numpy as np
import pytest

import absa
from helpers import example


def by_length(texts):
    positive = np.array([len(text.replace("[UNK]", "")) for text in texts]) / 100
    return np.stack([1 - positive, positive], axis=1)


@pytest.mark.parametrize("estimator", ["surrogate", "package"])
@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Well , it is fine !", {",", "!"}),
        ("房间 ok ，很好", {"ok", "，"}),
        ("? !", {"?", "!"}),
    ],
)
def test_the_benchmarks_lime_never_hides_a_token_that_is_no_word(text, skipped, estimator):
    asked = []

    def model(texts):
        asked.extend(texts)
        return by_length(texts)

    options = {"saliency": {"lime": {"estimator": estimator}}}
    [found] = absa.explain(model, example(text), preset="li", queries=64, options=options)
    assert {w for w, score in zip(found.words, found.scores, strict=True) if not score} == skipped
    # The last two are the rationale alone and the text without it.
    assert all(token in each for each in asked[:-2] for token in skipped)
