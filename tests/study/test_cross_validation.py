"""Conditions that are compared on mixed sentences, and on every item by folds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from absa.data.splits import fold_splits
from absa.study.params import RetrainBlock
from helpers import example
from staging import metrics, run_stages, source, write

LSTM = {"kind": "lstm", "embedding_size": 8, "hidden_size": 8}
LSTM["training"] = {"learning_rate": 0.03, "epochs": 6, "batch_size": 16, "keep": "last"}
TEXTS = st.lists(st.integers(0, 12).map("tea {}".format), min_size=1, max_size=20)


@given(TEXTS, TEXTS, st.integers(2, 5), st.integers(0, 9))
def test_each_item_is_tested_once_by_a_model_that_lacks_its_sentence(train, test, count, seed):
    train, test = (
        [example(text, id=f"{name}{number}") for number, text in enumerate(texts)]
        for name, texts in (("train", train), ("test", test))
    )
    splits = list(fold_splits(train, test, count, seed))
    assert sorted(each.id for _, fold in splits for each in fold) == sorted(e.id for e in train)
    for rest, fold in splits:
        tested = {each.text for each in fold}
        assert rest == [each for each in (*train, *test) if each.text not in tested]


@pytest.mark.parametrize("name", ["keep-lime-25", "recursive-gradient-25"])
def test_words_that_a_model_chose_have_no_folds(name):
    with pytest.raises(ValidationError, match=f"'{name}' cannot have folds"):
        RetrainBlock(classifier="lstm", conditions=["full", name], folds=3)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Half of the sentences are mixed, where only the own rationale tells an aspect's label."""
    folder, random = tmp_path_factory.mktemp("folds"), np.random.default_rng(0)
    for name, numbers in (("train.csv", range(90)), ("test.csv", range(90, 140))):
        rows = ["text,label,aspect,rationale"]
        for number in numbers:
            words = random.permutation(["great", "awful"])[: 1 + number % 2]
            text = f"{' and '.join(words)} at {number}"
            for word, aspect in zip(words, random.permutation(["food", "staff"]), strict=False):
                rows.append(f"{text},{'pos' if word == 'great' else 'neg'},{aspect},{word}")
        write(folder, name, rows)
    sets = {"train": source("train.csv"), "evaluation": {"test": source("test.csv")}}
    params = {"code": ".", "seeds": [1], "classifiers": {"lstm": LSTM}, "methods": ["random"]}
    params |= {name: {} for name in ("saliency", "rationale", "asw", "selectors", "evaluate")}
    params |= {"data": {"labels": ["negative", "positive"], **sets}, "report": {"audit": None}}
    params["retrain"] = [
        {"classifier": "lstm", "conditions": ["full", "keep-human", "keep-union"], "folds": 2},
        {"classifier": "lstm", "conditions": ["none", "drop-human"]},
    ]
    with pytest.MonkeyPatch.context() as patch:
        run_stages(folder, params, patch)
    return folder


def test_each_sample_has_its_own_items_and_conditions(study):
    samples = metrics(study, "controls")["samples"]
    assert {name: each["items"] for name, each in samples.items()} == {
        "mixed": 50,
        "folds": 210,
        "folds-mixed": 140,
    }
    assert "none" in samples["mixed"]["accuracy"]
    assert set(samples["folds"]["accuracy"]) == {"full", "keep-human", "keep-union"}


@pytest.mark.parametrize(("name", "points"), [("mixed", 50), ("folds", 33), ("folds-mixed", 50)])
def test_the_own_rationale_gains_on_mixed_sentences_alone(study, name, points):
    sample = metrics(study, "controls")["samples"][name]
    gaps = {(row["condition"], row["rival"]): row for row in sample["rivals"]}
    assert sample["accuracy"]["keep-human"][0] == 100
    assert gaps["keep-human", "full"]["points"][0] == pytest.approx(points, abs=12)
    assert gaps["keep-human", "full"]["verdict"] == "better than full"


def test_the_report_has_a_table_for_each_sample(study):
    page = (study / "plots/README.md").read_text()
    assert "on the 140 training and test items of mixed sentences" in page
    assert "Retraining on mixed sentences" in page
