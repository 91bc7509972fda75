"""The GPU's code paths, driven on the CPU; and on a real GPU where there is one."""

import numpy as np
import pytest
import torch

from absa import AbsaError
from absa.models.accelerator import CUDA_TOKENS, device, token_budget
from absa.models.classifier import accuracy, predict
from absa.models.loading.pretrained import resolve
from absa.models.networks.transformer import Transformer
from absa.models.training import loop as training
from absa.models.training.finetuning import finetune
from absa.saliency.methods import explain
from absa.settings.models import LstmSettings, Recipe, TransformerSettings
from absa.settings.saliency import SaliencySettings
from helpers import LABELS, MINILM, planted, tiny_classifier

EXAMPLES = planted(12, 0)
TRANSFORMER = TransformerSettings(
    encoder=MINILM,
    layers=1,
    training=Recipe(batch_size=16, learning_rate=5e-4, freeze_word_embeddings=True),
)
LSTM = LstmSettings(kind="lstm", training=Recipe(epochs=8, learning_rate=0.005))


@pytest.fixture
def memory_for(monkeypatch):
    def limit(tokens):
        forward = Transformer.forward

        def limited(self, batch, embedded=None):
            if batch.ids.numel() > tokens:
                raise torch.OutOfMemoryError
            return forward(self, batch, embedded)

        monkeypatch.setattr(Transformer, "forward", limited)

    return limit


@pytest.mark.parametrize("method", ["occlusion", "gradient", "integrated-gradients"])
def test_a_batch_that_does_not_fit_is_halved_and_gives_the_same_scores(memory_for, method):
    expected = explain(tiny_classifier(), EXAMPLES, method, SaliencySettings(), 0)
    memory_for(100)
    found = explain(small := tiny_classifier(), EXAMPLES, method, SaliencySettings(), 0)
    assert small.token_budget <= 128
    for mine, other in zip(found, expected, strict=True):
        np.testing.assert_allclose(mine.scores, other.scores, atol=1e-4)


def test_training_goes_on_in_smaller_parts_until_one_text_does_not_fit(memory_for, capsys):
    memory_for(60)
    trained, _ = finetune(resolve(MINILM), TRANSFORMER, LABELS, planted(240, 0), EXAMPLES, 0)
    assert accuracy(EXAMPLES, predict(trained, EXAMPLES)) == 100
    assert "Out of GPU memory" in capsys.readouterr().err
    memory_for(2)
    with pytest.raises(AbsaError, match="even one text"):
        predict(trained, EXAMPLES)


@pytest.mark.parametrize("settings", [TRANSFORMER, LSTM], ids=["transformer", "lstm"])
def test_mixed_precision_learns_and_leaves_float32_weights(settings, monkeypatch):
    monkeypatch.setattr(training, "has_bfloat16", lambda device: True)
    types = set()
    with torch.nn.modules.module.register_module_forward_hook(
        lambda module, _, output: types.add(getattr(output, "dtype", None))
    ):
        trained, _ = finetune(resolve(MINILM), settings, LABELS, planted(240, 0), EXAMPLES, 0)
    assert torch.bfloat16 in types
    assert {weight.dtype for weight in trained.network.parameters()} == {torch.float32}
    assert accuracy(EXAMPLES, predict(trained, EXAMPLES)) == 100


def test_a_device_that_is_not_there_is_named(monkeypatch):
    assert token_budget(torch.device("cuda")) == CUDA_TOKENS > token_budget(torch.device("cpu"))
    monkeypatch.setenv("ABSA_DEVICE", "cuda:99")
    with pytest.raises(AbsaError, match="ABSA_DEVICE is 'cuda:99'"):
        device()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("settings", [TRANSFORMER, LSTM], ids=["transformer", "lstm"])
def test_a_gpu_is_found_and_gives_the_cpus_scores(settings, monkeypatch):
    monkeypatch.delenv("ABSA_DEVICE", raising=False)
    trained, _ = finetune(resolve(MINILM), settings, LABELS, planted(240, 0), EXAMPLES, 0)
    assert trained.device.type == "cuda"
    on_gpu = explain(trained, EXAMPLES, "integrated-gradients", SaliencySettings(), 0)
    trained.device = torch.device("cpu")
    trained.network.cpu()
    on_cpu = explain(trained, EXAMPLES, "integrated-gradients", SaliencySettings(), 0)
    for mine, other in zip(on_gpu, on_cpu, strict=True):
        np.testing.assert_allclose(mine.scores, other.scores, atol=5e-3)
