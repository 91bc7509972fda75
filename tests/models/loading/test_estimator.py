import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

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
    steps = FunctionTransformer(np.char.lower), CountVectorizer(), last
    estimator = make_pipeline(*steps).fit(TEXTS, targets)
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


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (make_pipeline(CountVectorizer(), LinearSVC()).fit(TEXTS, TEXTS), "no predict_proba"),
        (LogisticRegression().fit([[0], [1]], [0, 1]), "after its vectorizer"),
        (LogisticRegression, "is a class"),
        (__file__, "pickled model is not opened"),
    ],
)
def test_what_cannot_answer_for_texts_is_refused_at_once(source, message):
    with pytest.raises(absa.AbsaError, match=message):
        absa.load(source)
