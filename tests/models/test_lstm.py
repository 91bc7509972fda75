from dataclasses import replace

import numpy as np
import pytest

from absa.models.classifier import Query, accuracy, predict
from absa.models.loading.folder import load_classifier, save_classifier
from absa.models.training.finetuning import finetune
from absa.saliency.methods import METHODS, explain
from absa.settings.models import LstmSettings, Recipe
from absa.settings.saliency import SaliencySettings
from helpers import LABELS, example, planted

SETTINGS = LstmSettings(
    kind="lstm", embedding_size=16, hidden_size=16, training=Recipe(epochs=8, learning_rate=0.02)
)


@pytest.fixture(scope="module")
def lstm():
    return finetune(None, SETTINGS, LABELS, planted(240, 0), planted(30, 1), seed=0)[0]


def test_it_learns_and_survives_saving(lstm, tmp_path):
    examples = [*planted(30, 2), example("Unheard-of [MASK] GREAT", aspect="tea", label="positive")]
    assert accuracy(examples, predict(lstm, examples)) > 95
    save_classifier(lstm, SETTINGS, tmp_path)
    assert predict(load_classifier(tmp_path), examples) == predict(lstm, examples)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_the_same_scores_with_or_without_padding(lstm, method):
    examples, settings = planted(6, 3), SaliencySettings(removal="delete")
    for each, record in zip(examples, explain(lstm, examples, method, settings, 0), strict=True):
        [alone] = explain(lstm, [each], method, settings, 0)
        assert len(record.scores) == len(each.words)
        np.testing.assert_allclose(alone.scores, record.scores, atol=1e-4)


def test_attention_is_the_pooling_and_integrated_gradients_are_complete(lstm):
    examples = planted(6, 3)
    for record in explain(lstm, examples, "attention", SaliencySettings(), 0):
        assert sum(record.scores) == pytest.approx(1, abs=1e-5)
    for record in explain(lstm, examples, "integrated-gradients", SaliencySettings(), 0):
        assert abs(record.diagnostics["completeness_error"]) < 0.02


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
