from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from models.small import own_classifier
from transformers import AutoModel

from absa import AbsaError
from absa.models.classifier import accuracy, predict
from absa.models.loading.folder import load_classifier, save_classifier
from absa.models.loading.pretrained import load_encoder, resolve
from absa.models.tokens.batching import stack
from absa.models.training import loop as training
from absa.models.training.finetuning import finetune
from absa.models.training.loop import fit, rate_at
from absa.settings.models import ClassifierRecipe, Head, TransformerSettings
from helpers import LABELS, example

POLAR = {"great": "positive", "awful": "negative"}
EXAMPLES = [
    example(f"{word} {thing}", aspect="all", label=POLAR[word])
    for thing, word in product(["tea", "noon", "soup", "table", "window", "we", "the", "by"], POLAR)
]
SETTINGS = TransformerSettings(
    encoder="small",
    layers=1,
    head=Head(pooling="mean", hidden=[16], dropout=[0.1, 0.1]),
    training=ClassifierRecipe(
        epochs=16, batch_size=4, learning_rate=5e-3, keep="last", freeze_word_embeddings=True
    ),
)


@pytest.fixture
def train(small_encoder):
    def train(seed=1, masks=None):
        return finetune(small_encoder, SETTINGS, LABELS, EXAMPLES[:12], EXAMPLES[12:], seed, masks)

    return train


def test_a_classifier_learns_repeats_with_its_seed_and_survives_saving(train, tmp_path):
    classifier, _ = train()
    answers = predict(classifier, EXAMPLES)
    assert accuracy(EXAMPLES, answers) == 100
    assert predict(train()[0], EXAMPLES) == answers != predict(train(seed=2)[0], EXAMPLES)
    save_classifier(classifier, SETTINGS, tmp_path)
    assert predict(load_classifier(tmp_path), EXAMPLES) == answers
    assert AutoModel.from_pretrained(tmp_path).config.num_hidden_layers == 1


def test_a_training_is_the_same_where_the_caller_has_switched_gradients_off(train):
    expected = predict(train()[0], EXAMPLES)
    with torch.inference_mode():
        assert predict(train()[0], EXAMPLES) == expected


def test_masks_hide_words_from_training_and_from_dev(train):
    _, history = train(masks={each.id: np.array([False, True]) for each in EXAMPLES})
    assert set(history.dev_scores) == {50}


def test_ids_may_repeat_unless_masks_are_looked_up_by_them(train, small_encoder):
    same = [replace(each, id="1") for each in EXAMPLES]
    arguments = (small_encoder, SETTINGS, LABELS, same[:12], same[12:], 1)
    assert predict(finetune(*arguments)[0], same) == predict(train()[0], same)
    with pytest.raises(AbsaError, match="two different examples have the id '1'"):
        finetune(*arguments, {"1": np.array([False, True])})


def scripted(scores, **recipe):
    classifier = own_classifier()
    items = [classifier.example_tokenizer.tokenize(each).unmasked() for each in EXAMPLES]
    weight, seen = classifier.network.head[-1].weight, []

    def dev_score():
        seen.append(weight.detach().clone())
        return scores[len(seen) - 1]

    recipe = ClassifierRecipe(epochs=len(scores), **recipe)
    history = fit(
        classifier.network, items.__getitem__, np.zeros(len(items), int), recipe, 0, dev_score
    )
    return history, [epoch for epoch, each in enumerate(seen, start=1) if each.equal(weight)]


def test_the_first_best_epoch_is_kept_and_patience_stops_early():
    history, epochs = scripted([1, 3, 3, 2, 9], patience=2)
    assert (history.dev_scores, history.kept_epoch, epochs) == ((1, 3, 3, 2), 2, [2])
    history, epochs = scripted([3, 1], keep="last")
    assert (history.kept_epoch, epochs) == (2, [2])


def test_a_batch_taken_in_parts_has_the_same_gradient():
    classifier = own_classifier()
    network = classifier.network.requires_grad_()
    rows = stack([classifier.example_tokenizer.tokenize(each).unmasked() for each in EXAMPLES])
    gradients = []
    for budget in (2048, 9):
        training.set_gradient(network, rows, np.arange(len(EXAMPLES)) % 3, budget, mixed=False)
        gradients.append(network.head[-1].weight.grad)
    torch.testing.assert_close(*gradients)


def test_schedules():
    assert [rate_at(step, 6, ClassifierRecipe(warmup=0.34)) for step in range(6)] == [
        0.5,
        1,
        1,
        0.75,
        0.5,
        0.25,
    ]
    assert {
        rate_at(step, 6, ClassifierRecipe(warmup=0, schedule="constant")) for step in range(6)
    } == {1}


def test_a_wrong_encoder_gets_a_message(small_encoder, tmp_path):
    with pytest.raises(AbsaError, match=r"layers is 7, but .* has 2"):
        load_encoder(small_encoder, layers=7)
    with pytest.raises(AbsaError, match="cannot be loaded"):
        load_encoder(resolve(str(tmp_path)))


def test_a_training_that_diverges_names_no_setting_that_its_caller_may_lack():
    classifier = own_classifier()
    classifier.network.head[-1].bias.fill_(torch.nan)
    rows = classifier.example_tokenizer.tokenize(EXAMPLES[0]).unmasked()
    with pytest.raises(AbsaError, match=r"diverged.*The learning rate.*damaged"):
        fit(classifier.network, lambda _: rows, np.zeros(1, int), ClassifierRecipe(), 0)
