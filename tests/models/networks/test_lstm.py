from dataclasses import replace

import numpy as np
import pytest
from models import small

from absa.models.classifier import Query, accuracy, predict
from absa.models.loading.folder import load_classifier, save_classifier
from absa.models.training.finetuning import finetune
from absa.settings.models import ClassifierRecipe, LstmSettings
from helpers import LABELS, example, planted

SETTINGS = LstmSettings(
    kind="lstm",
    embedding_size=16,
    hidden_size=16,
    training=ClassifierRecipe(epochs=8, learning_rate=0.02),
)


@pytest.fixture(scope="module")
def lstm():
    return finetune(None, SETTINGS, LABELS, planted(240, 0), planted(30, 1), seed=0)[0]


def test_it_learns_and_survives_saving(lstm, tmp_path):
    examples = [*planted(30, 2), example("Unheard-of [MASK] GREAT", aspect="tea", label="positive")]
    assert accuracy(examples, predict(lstm, examples)) > 95
    save_classifier(lstm, SETTINGS, tmp_path)
    assert predict(load_classifier(tmp_path), examples) == predict(lstm, examples)


def test_padding_changes_no_probability_gradient_or_attention(lstm):
    together = (*small.gradients(lstm), small.attention(lstm))
    for row, text in enumerate(small.TEXTS):
        alone = (*small.gradients(lstm, [text]), small.attention(lstm, [text]))
        for padded, [own] in zip(together, alone, strict=True):
            np.testing.assert_allclose(padded[row, : len(own)], own, atol=1e-5)
            assert not padded[row, len(own) :].any()
    np.testing.assert_allclose(together[-1].sum(dim=1), 1, atol=1e-5)


def test_its_recurrent_layer_stays_in_the_mode_in_which_cudnn_has_gradients(lstm):
    assert not lstm.network.head.training
    assert lstm.network.encoder.recurrent.training
    assert lstm.network.encoder.recurrent.dropout == 0


def test_blank_words_left_alone_are_read_as_no_words(lstm):
    text = replace(example("a b"), words=("great", " "))
    [(blank, nothing)] = lstm.probabilities(
        [Query(text, np.array([[0, 1], [0, 0]], bool))], "delete"
    )
    np.testing.assert_allclose(blank, nothing, atol=1e-6)
