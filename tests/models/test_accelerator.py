"""The GPU's code paths, driven on the CPU; and on a real GPU where there is one."""

import numpy as np
import pytest
import torch
from models import small

from absa import AbsaError
from absa.models.accelerator import device, full_precision, own_generators, repeatable_gradients
from absa.models.classifier import ModelError, accuracy, predict
from absa.models.networks.sentence_encoder import embed_phrases
from absa.models.networks.transformer import Transformer
from absa.models.training import loop as training
from absa.models.training.finetuning import finetune
from absa.settings.models import Adapter, ClassifierRecipe, LstmSettings, TransformerSettings
from helpers import LABELS, planted

EXAMPLES = planted(12, 0)
RECIPE = ClassifierRecipe(epochs=4, batch_size=16, learning_rate=0.005)
TRANSFORMER = TransformerSettings(encoder="small", layers=1, training=RECIPE)
TWO_LAYERS = TransformerSettings(encoder="small", layers=2, training=RECIPE)
LSTM = LstmSettings(kind="lstm", embedding_size=32, hidden_size=32, training=RECIPE)
CUDA = torch.device("cuda")


@pytest.fixture
def memory_for(monkeypatch):
    """Returns the sizes of the batches that fitted."""
    forward = Transformer.forward

    def limit(tokens, error=None):
        sizes = []

        def limited(self, batch, embedded=None):
            if batch.ids.numel() > tokens:
                raise error or torch.OutOfMemoryError
            sizes.append(batch.ids.numel())
            return forward(self, batch, embedded)

        monkeypatch.setattr(Transformer, "forward", limited)
        return sizes

    return limit


def probabilities(classifier, examples=EXAMPLES):
    return [list(each.probabilities.values()) for each in predict(classifier, examples)]


@pytest.mark.parametrize("error", [None, RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED")])
def test_a_batch_that_does_not_fit_is_halved_and_gives_the_same(memory_for, small_encoder, error):
    classifier, phrases = small.own_classifier(), [each.text for each in EXAMPLES]
    expected = probabilities(classifier), embed_phrases(small_encoder, phrases)
    memory_for(50, error)
    np.testing.assert_allclose(probabilities(classifier), expected[0], atol=1e-5)
    np.testing.assert_allclose(embed_phrases(small_encoder, phrases), expected[1], atol=1e-5)
    assert classifier.token_budget == 32
    memory_for(2, error)
    with pytest.raises(ModelError, match="even one text"):
        predict(classifier, EXAMPLES)


def test_training_goes_on_in_smaller_parts(memory_for, small_encoder, capsys):
    memory_for(130)
    trained, _ = finetune(small_encoder, TRANSFORMER, LABELS, planted(240, 0), EXAMPLES, 0)
    assert accuracy(EXAMPLES, predict(trained, EXAMPLES)) == 100
    assert "Out of GPU memory" in capsys.readouterr().err


@pytest.mark.parametrize("place", ["torch.nn.Module.to", "torch.optim.AdamW.step"])
def test_memory_that_runs_out_outside_a_batch_gets_a_message(place, monkeypatch):
    def fail(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(place, fail)
    with pytest.raises(AbsaError, match="too little free memory"):
        finetune(None, LSTM, LABELS, EXAMPLES, EXAMPLES, 0)


def train_and_see_types(settings, encoder, **recipe):
    settings = settings.model_copy(update={"training": RECIPE.model_copy(update=recipe)})
    types = set()
    with torch.nn.modules.module.register_module_forward_hook(
        lambda module, _, output: types.add(getattr(output, "dtype", None))
    ):
        trained, _ = finetune(encoder, settings, LABELS, planted(240, 0), EXAMPLES, 0)
    return trained, types


@pytest.mark.parametrize(
    ("settings", "adapter"),
    [(TRANSFORMER, None), (TWO_LAYERS, None), (TWO_LAYERS, Adapter(rank=8)), (LSTM, None)],
    ids=["one layer", "two layers", "adapter", "lstm"],
)
def test_mixed_precision_learns_and_leaves_float32_weights(
    settings, adapter, small_encoder, monkeypatch
):
    monkeypatch.setattr(training, "has_bfloat16", lambda device: True)
    trained, types = train_and_see_types(
        settings, small_encoder, mixed_precision=True, adapter=adapter, epochs=12 if adapter else 4
    )
    assert torch.bfloat16 in types
    assert {weight.dtype for weight in trained.network.parameters()} == {torch.float32}
    assert accuracy(EXAMPLES, predict(trained, EXAMPLES)) == 100


@pytest.mark.parametrize(("wanted", "able"), [(None, True), (False, True), (True, False)])
def test_a_cpu_trains_in_float32_unless_it_is_asked_and_able(wanted, able, monkeypatch):
    monkeypatch.setenv("ABSA_DEVICE", "cpu")
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": able}, raising=False)
    _, types = train_and_see_types(LSTM, None, mixed_precision=wanted, epochs=1)
    assert torch.float32 in types
    assert torch.bfloat16 not in types


def test_a_gpu_gets_larger_batches_than_the_cpu(memory_for, monkeypatch):
    examples, sizes = planted(600, 0), memory_for(2**20)
    predict(small.own_classifier(), examples)
    assert len(sizes) > 2
    with monkeypatch.context() as patch:
        patch.setattr("absa.models.neural.NeuralClassifier.device", CUDA)
        classifier = small.own_classifier()
    sizes.clear()
    predict(classifier, examples)
    assert len(sizes) == 1


def test_a_device_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setenv("ABSA_DEVICE", "cuda:99")
    monkeypatch.setenv("CUBLAS_WORKSPACE_CONFIG", ":16:8")
    with pytest.raises(AbsaError, match="ABSA_DEVICE is 'cuda:99'"):
        device()


def precisions():
    flags = (torch.backends.cuda.matmul, torch.backends.cudnn.conv, torch.backends.cudnn.rnn)
    return [each.fp32_precision for each in flags]


@pytest.fixture
def tf32():
    torch.set_float32_matmul_precision("high")
    yield
    torch.set_float32_matmul_precision("highest")


def test_queries_are_in_float32_whatever_the_caller_has_switched_on(request):
    classifier, during = small.own_classifier(), []
    expected = probabilities(classifier)
    classifier.network.register_forward_hook(lambda *_: during.append(precisions()))
    request.getfixturevalue("tf32")
    with torch.autocast(classifier.device.type):
        assert probabilities(classifier) == expected
    assert during == [["ieee"] * 3]
    assert precisions() == ["tf32"] * 3
    with pytest.raises(KeyError), full_precision(classifier.device):
        raise KeyError
    assert precisions() == ["tf32"] * 3
    # torch refuses to read its older flags once they disagree with the newer.
    assert (torch.get_float32_matmul_precision(), torch.backends.cudnn.allow_tf32) == ("high", True)


def test_a_gpus_gradients_use_deterministic_kernels_for_the_time_being(monkeypatch):
    def flags():
        fused = torch.backends.cuda.mem_efficient_sdp_enabled()
        return torch.are_deterministic_algorithms_enabled(), torch.backends.cudnn.benchmark, fused

    monkeypatch.setattr(torch.backends.cudnn, "benchmark", True)
    with repeatable_gradients(CUDA):
        assert flags() == (True, False, False)
    assert flags() == (False, True, True)


def test_a_seed_gives_torchs_own_draws_and_leaves_the_callers():
    def draws():
        return torch.rand(2).tolist(), torch.rand(2, device=device()).tolist()

    torch.manual_seed(7)
    seeded = draws()
    torch.manual_seed(1)
    callers = draws()
    torch.manual_seed(1)
    with own_generators(7, device()):
        assert draws() == seeded
    assert draws() == callers


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("settings", [TRANSFORMER, LSTM], ids=["transformer", "lstm"])
def test_a_gpu_repeats_itself_and_gives_the_cpus_gradients(settings, small_encoder, monkeypatch):
    monkeypatch.delenv("ABSA_DEVICE", raising=False)
    trained, again = (
        finetune(small_encoder, settings, LABELS, planted(240, 0), EXAMPLES, 0)[0] for _ in range(2)
    )
    assert trained.device.type == "cuda"
    assert probabilities(trained) == probabilities(again)
    on_gpu = small.gradients(trained)
    trained.network.cpu()
    torch.testing.assert_close(
        on_gpu, small.gradients(trained), atol=1e-5, rtol=1e-4, check_device=False
    )
