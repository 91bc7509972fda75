"""Adapters: what is trained, what is stored, and that PEFT itself reads it."""

import json
import shutil

import numpy as np
import peft
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

import absa
from absa.models.classifier import accuracy, predict
from absa.models.loading.encoder import encoder_to_train, with_encoder_path
from absa.models.loading.folder import save_classifier
from absa.models.loading.pretrained import load_encoder, resolve
from absa.models.networks.network import build_head
from absa.models.networks.transformer import Transformer
from absa.models.tokens.batching import Batch
from absa.models.training.finetuning import finetune
from absa.settings.models import Head, LstmSettings, Recipe, TransformerSettings
from helpers import LABELS, MINILM, TOKENIZERS, planted, tiny_config, tokenizer
from studying import tiny_encoder

RECIPE = {"adapter": {"rank": 4}, "epochs": 3, "batch_size": 8, "learning_rate": 3e-3}


def trained(encoder, folder, count=120, **recipe):
    source = resolve(encoder)
    given = {"encoder": encoder, "layers": 1, "head": {"pooling": "mean"}}
    settings = with_encoder_path(TransformerSettings(**given, training=RECIPE | recipe), source)
    classifier, _ = finetune(source, settings, LABELS, planted(count, 0), (), seed=0)
    save_classifier(classifier, settings, folder)
    return classifier


def probabilities(classifier):
    return np.array([[*p.probabilities.values()] for p in predict(classifier, planted(12, 1))])


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    return trained(MINILM, folder), folder


def test_an_adapter_learns_and_leaves_the_encoder_as_it_was(stored):
    classifier, _ = stored
    assert accuracy(planted(60, 1), predict(classifier, planted(60, 1))) > 90
    weights = classifier.network.encoder.state_dict()
    now = {name.replace(".base_layer", ""): each for name, each in weights.items()}
    before = load_encoder(resolve(MINILM), 1)[0].state_dict()
    assert all(now[name].equal(each) for name, each in before.items() if "pooler" not in name)
    ups = [each for name, each in weights.items() if "lora_B" in name]
    assert len(ups) == 6
    assert all(each.any() for each in ups)


def test_it_is_stored_small_names_its_commit_and_answers_as_it_did(stored):
    classifier, folder = stored
    assert sum(file.stat().st_size for file in folder.iterdir()) < 150_000
    config = json.loads((folder / "adapter_config.json").read_text())
    assert config["base_model_name_or_path"] == MINILM
    assert config["revision"] == resolve(MINILM).commit
    model = absa.load(folder)
    assert probabilities(model.classifier) == pytest.approx(probabilities(classifier), abs=1e-5)
    assert model.fingerprint is not None
    assert absa.explain(model, "the tea was awful", method="relevance")[0].rationale == (3,)


def test_peft_alone_reads_it(stored):
    classifier, folder = stored
    base = AutoModel.from_pretrained(MINILM, num_hidden_layers=1)
    theirs = peft.PeftModel.from_pretrained(base, folder).eval()
    inputs = classifier.tokenizer("great tea", return_tensors="pt")
    ours = classifier.network.encoder(**inputs).last_hidden_state
    assert torch.allclose(theirs(**inputs).last_hidden_state, ours, atol=1e-6)


@pytest.mark.parametrize("pooling", ["first", "mean"])
@pytest.mark.parametrize("architecture", ["bert", "distilbert", "roberta"])
def test_the_fast_path_gives_pefts_answers_and_gradients(architecture, pooling, tmp_path):
    torch.manual_seed(0)
    AutoModel.from_config(tiny_config(architecture)).save_pretrained(tmp_path)
    tokenizer(TOKENIZERS[architecture]).save_pretrained(tmp_path)
    settings = TransformerSettings(encoder=str(tmp_path), training={"adapter": {"scale": 3}})
    encoder, _ = encoder_to_train(resolve(str(tmp_path)), settings)
    own = [each for name, each in encoder.named_parameters() if ".lora_" in name]
    for each in own:
        each.data.normal_(std=0.1)
    network = Transformer(encoder, build_head(Head(), 32, 3), pooling).eval()
    real = torch.arange(9) < torch.tensor([[9], [6], [4]])
    batch = Batch(torch.randint(5, 1000, (3, 9)), torch.zeros(3, 9, dtype=torch.long), real)
    found = []
    for network.fast_layers in (network.fast_layers, None):  # noqa: B020
        logits = network(batch)
        found.append([logits, *torch.autograd.grad(logits.square().sum(), own)])
    for fast, plain in zip(*found, strict=True):
        assert torch.allclose(fast, plain, atol=1e-3, rtol=1e-3)


def test_the_same_seed_gives_the_same_files(tmp_path):
    encoder = tiny_encoder(tmp_path / "encoder")
    for name in "ab":
        trained(encoder, tmp_path / name, count=8, epochs=1)
    files = {name: {f.name: f.read_bytes() for f in (tmp_path / name).iterdir()} for name in "ab"}
    assert files["a"] == files["b"]
    assert len(load_file(tmp_path / "a/adapter_model.safetensors")) == 12


def test_an_adapter_of_a_folder_is_refused_once_that_has_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    classifier = trained(tiny_encoder("encoder"), tmp_path / "model", count=8, epochs=1)
    monkeypatch.chdir(tmp_path / "model")
    loaded = absa.load(".").classifier
    assert probabilities(loaded) == pytest.approx(probabilities(classifier), abs=1e-5)
    AutoModel.from_config(tiny_config("bert")).save_pretrained(tmp_path / "encoder")
    for _ in ("changed", "gone"):
        with pytest.raises(absa.AbsaError, match="is gone or has changed"):
            absa.load(".")
        shutil.rmtree(tmp_path / "encoder", ignore_errors=True)


def test_an_adapter_has_its_own_default_rate_and_no_place_in_an_lstm():
    rates = [Recipe(**given).learning_rate for given in ({}, {"adapter": {}}, RECIPE)]
    assert rates == [1e-4, 6e-4, 3e-3]
    with pytest.raises(ValueError, match="no pretrained weights"):
        LstmSettings(kind="lstm", training={"adapter": {}})
