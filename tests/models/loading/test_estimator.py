import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

import absa

TEXTS = ["great tea", "awful tea", "great view", "plain view"]


@pytest.mark.parametrize(
    ("last", "targets", "labels"),
    [
        (LogisticRegression(), ["good", "bad", "good", "fair"], ("bad", "fair", "good")),
        (LogisticRegression(), [1, 0, 1, 0], ("0", "1")),
        (OneVsRestClassifier(LogisticRegression()), [[1, 1], [0, 1], [1, 1], [1, 0]], ("0", "1")),
    ],
)
def test_an_estimator_gives_its_own_classes_and_probabilities(last, targets, labels):
    estimator = make_pipeline(CountVectorizer(), last).fit(TEXTS, targets)
    model = absa.load(estimator)
    assert model.labels == labels
    found = model.probabilities("great tea", [[True, True], [False, True]])
    np.testing.assert_allclose(found, estimator.predict_proba(["great tea", "tea"]))


def test_an_estimator_must_be_fitted_and_named_in_full():
    estimator = make_pipeline(CountVectorizer(), LogisticRegression())
    with pytest.raises(absa.AbsaError, match="not fitted"):
        absa.load(estimator)
    with pytest.raises(absa.AbsaError, match="has 2: 0, 1"):
        absa.load(estimator.fit(TEXTS, [1, 0, 1, 0]), labels=["a", "b", "c"])
