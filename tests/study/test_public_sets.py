"""What the bundled corpus promises, and what the public one must come to."""

from collections import defaultdict

from absa.study.params import load_params
from absa.study.prepare import dev_split, function_words, prepare_sets
from helpers import ROOT


def test_the_bundled_corpus(monkeypatch):
    monkeypatch.chdir(ROOT)
    sets = prepare_sets(load_params(ROOT / "params.yaml").data)
    examples = sets["train"].examples + sets["test"].examples
    assert len(examples) >= 900
    assert sets["train"].overlapping == 0
    assert {example.domain for example in examples} == {"laptop", "restaurant"}
    assert all(example.rationales for example in examples)
    labels = defaultdict(set)
    for example in examples:
        labels[example.sentence].add(example.label)
    assert sum({"negative", "positive"} <= each for each in labels.values()) >= 50


def test_semeval_2016_has_the_published_sizes(public_data):
    data = load_params(ROOT / "studies/semeval16/params.yaml").data
    sets = prepare_sets(data)
    train, test = sets["train"].counts(), sets["test"].counts()
    assert (train["opinions"], test["opinions"]) == (5416, 1660)
    assert train["labels"] == {"negative": 1833, "neutral": 289, "positive": 3294}
    assert round(test["majority"], 1) == 65.8
    assert (train["with_rationale"], test["with_rationale"]) == (2302, 801)
    assert 265 <= len(dev_split(sets["train"].examples, 0.05, seed=11)) <= 280
    closed = set(function_words(data, sets.values()))
    assert {"not", "n't", "but", "like"} <= closed
    assert not {"never", "very", "wow"} & closed
