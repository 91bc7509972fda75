import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import absa
from absa.saliency.methods import SaliencySettings
from helpers import Formula, example, lexicon, saved_classifier, tiny_classifier
from scoring import as_model, explain

MODEL = absa.load(lexicon, labels=["negative", "positive"])


def test_a_few_words_are_found_in_a_long_text_with_fewer_queries_than_words():
    words = [f"w{n}" if n % 13 else "." for n in range(1, 401)]
    words[57], words[200], words[333] = "awful", "great", "awful"
    [found] = absa.explain(MODEL, " ".join(words), method="search")
    assert found.diagnostics["start"] == "phrases"
    assert found.rationale == (57, 333)
    assert found.scores[200] < 0
    assert found.queries < 300
    assert found.check.startswith(
        'Without "awful", the label changes (negative 0.48). "awful" alone'
    )


def test_words_that_matter_only_together():
    model = as_model(Formula(lambda words, masks: 0.1 + 0.8 * (masks[:, 3] & masks[:, 30])))
    [found] = absa.explain(model, "tea " * 40, method="search")
    assert found.rationale == (3, 30)
    assert found.diagnostics["keeping"] == {"words": [3, 30], "probability": 0.9}


def test_a_model_that_ignores_the_text_has_no_rationale_and_nothing_flips_it():
    [found] = absa.explain(MODEL, "we had tea by the window", method="search")
    assert (found.rationale, found.diagnostics["flipping"]) == ((), None)
    assert found.check.startswith("No words were found")


@given(st.lists(st.floats(-3, 3), min_size=1, max_size=25))
def test_the_record_says_what_the_model_does(weights):
    model = Formula(lambda words, masks: 1 / (1 + np.exp(0.3 - masks @ weights)))
    text = example("tea " * len(weights))
    [found] = explain(model, [text], "search", SaliencySettings(), 0)
    assert found.queries == len(model.rows)
    label = model.labels.index(found.label)
    for key, alone in (("flipping", False), ("keeping", True)):
        if checked := found.diagnostics[key]:
            keep = np.isin(range(len(weights)), checked["words"]) == alone
            [row] = as_model(model).probabilities(text, keep)
            assert row[label] == pytest.approx(checked["probability"])
            assert (row.argmax() == label) == alone
    assert found.diagnostics["keeping"]


def test_it_improves_on_the_relevance_that_it_starts_from():
    random = np.random.default_rng(0)
    words = example("the tea was cold but cake felt warm and nobody came back for more").words
    texts = [" ".join(random.permutation(words)) for _ in range(20)]
    found = absa.evaluate(as_model(tiny_classifier()), texts, method=["search", "relevance"])
    assert found.explanations["search"][0].diagnostics["start"] == "relevance"
    assert found.comparisons[0].verdict == "better than relevance"


def test_a_network_can_be_searched_without_relevance(tmp_path):
    options = {"saliency": {"search": {"start": "phrases"}}}
    [found] = absa.explain(saved_classifier(tmp_path), "cold tea", method="search", options=options)
    assert found.diagnostics["start"] == "phrases"
