import doctest
import json
from argparse import ArgumentParser

import numpy as np
import pytest
from models import small

import absa
from absa.api import load
from absa.cli import model_flags
from helpers import example, lexicon


def test_the_docstrings_example_runs():
    assert doctest.testmod(load) == (0, 4)


def test_a_hidden_word_is_masked_or_deleted_as_the_model_says():
    model, words = small.network(), small.tokenizer()
    loaded = absa.load(model, tokenizer=words)
    for asked, text in ((loaded, "great <mask>"), (loaded.with_removal("delete"), "great")):
        expected = small.logits(model, words, [text]).softmax(-1)
        np.testing.assert_allclose(asked.probabilities("great tea", [1, 0]), expected, atol=1e-5)
    for each in (loaded, absa.load(lexicon, labels=["bad", "good"])):
        assert each.probabilities("great tea", np.ones((0, 2), dtype=bool)).shape == (0, 2)
    with pytest.raises(absa.AbsaError, match="no mask token"):
        absa.load(lexicon).with_removal("mask")


@pytest.mark.parametrize(
    ("text", "masks", "message"),
    [
        ("great tea", [True], r"shape \(masks, 2\)"),
        ("great tea", [[[True, True]]], r"shape \(masks, 2\)"),
        ("great tea", [[True, True], [True]], "differ in length"),
        ("great tea", [0.5, 1], "True to keep"),
        ("great tea", ["great", "tea"], "True to keep"),
        (["great tea"], [True, True], "one text or one example"),
        (" ", [], "empty"),
    ],
)
def test_wrong_masks_are_named(text, masks, message):
    with pytest.raises(absa.AbsaError, match=message):
        absa.load(lexicon).probabilities(text, masks)


def test_a_question_that_is_not_asked_is_noted():
    loaded = absa.load(small.network(), tokenizer=small.tokenizer(), question="{aspect}")
    assert loaded.check([example("tea", aspect="tea")]) == []
    [note] = loaded.check([example("tea", aspect="tea"), example("tea")])
    assert "1 text has no aspect" in note


def test_the_fingerprint_follows_all_that_changes_an_answer_and_nothing_else(tmp_path):
    model = small.network()
    first = absa.load(small.saved(tmp_path / "a", model))
    moved = absa.load(small.saved(tmp_path / "b", model), name="other")
    small.attention(moved.classifier)
    assert first.fingerprint == moved.fingerprint
    own = absa.load(model, tokenizer=small.tokenizer())
    others = [
        first.with_removal("delete"),
        absa.load(tmp_path / "a", labels=["bad", "good"]),
        absa.load(tmp_path / "a", question=""),
        absa.load(tmp_path / "a", multi_label=True),
        absa.load(tmp_path / "a", tokenizer=small.tokenizer("unigram")),
        absa.load(tmp_path / "a", tokenizer=small.tokenizer(truncation_side="left")),
        absa.load(tmp_path / "a", tokenizer=small.tokenizer(model_max_length=9)),
        absa.load(tmp_path / "a", tokenizer=small.tokenizer(model_input_names=["input_ids"])),
        absa.load(small.saved(tmp_path / "c", small.network(layer_norm_eps=0.1))),
    ]
    found = [each.fingerprint for each in (first, *others)]
    assert len(set(found) - {None}) == len(found)
    before = own.fingerprint
    model.classifier.bias.data[0] += 1
    assert own.fingerprint not in (before, None)
    model.register_forward_hook(lambda *_: None)
    assert own.fingerprint is None
    assert absa.load(lexicon).fingerprint is None


def test_each_flag_reaches_the_settings(tmp_path):
    folder = small.saved(tmp_path / "model", small.network(problem_type="regression"))
    small.tokenizer("unigram").save_pretrained(tmp_path / "words")
    parser = ArgumentParser()
    model_flags.add_model(parser)
    flags = (
        "--model-name mine --labels a,b --question {aspect}? --question-first --score-range -1 1"
    )
    places = ["--model", str(folder), "--tokenizer", str(tmp_path / "words")]
    settings = model_flags.load_model(parser.parse_args([*places, *flags.split()])).settings
    assert json.loads(json.dumps(settings)) == settings
    assert (settings["name"], settings["labels"]) == ("mine", ["a", "b"])
    assert (settings["tokenizer"], settings["score_range"]) == (places[-1], [-1, 1])
    assert (settings["input"]["question"], settings["input"]["question_first"]) == (
        "{aspect}?",
        True,
    )
