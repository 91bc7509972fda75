import json

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

import absa
from absa import AbsaError
from absa.models.classifier import Query, keep_all
from absa.models.loading.huggingface import load_foreign
from absa.saliency.methods import explain
from absa.settings.saliency import SaliencySettings
from helpers import MINILM, TOKENIZERS, example, saved_classifier, tiny_config, tokenizer

EXAMPLES = [example(text, aspect="the price") for text in ("It wasn't cheap: $3.50!", "Hm")]


@pytest.mark.parametrize("architecture", TOKENIZERS)
def test_a_classifier_from_elsewhere_gives_its_own_probabilities(architecture, tmp_path):
    torch.manual_seed(0)
    config = tiny_config(architecture, id2label={0: "bad", 1: "good"})
    model = AutoModelForSequenceClassification.from_config(config).eval()
    words = tokenizer(TOKENIZERS[architecture])
    model.save_pretrained(tmp_path)
    words.save_pretrained(tmp_path)
    classifier = load_foreign(str(tmp_path))
    assert classifier.labels == ("bad", "good")
    assert (classifier.network.fast_layers is None) == (architecture == "electra")
    found = classifier.probabilities([Query(e, keep_all(e)[None]) for e in EXAMPLES], "mask")
    for each, rows in zip(EXAMPLES, found, strict=True):
        with torch.no_grad():
            logits = model(**words(each.text, each.aspect, return_tensors="pt")).logits
        np.testing.assert_allclose(rows, logits.softmax(-1), atol=1e-5)
    assert min(explain(classifier, EXAMPLES, "gradient", SaliencySettings(), 0)[0].scores) > 0


def test_an_encoder_without_a_trained_head_is_refused():
    with pytest.raises(AbsaError, match="not a trained classifier"):
        load_foreign(MINILM)


@pytest.mark.parametrize(
    ("architecture", "words", "sizes"),
    [
        ("gpt2", "distilbert/distilgpt2", {"n_embd": 16, "n_layer": 1, "n_head": 2}),
        (
            "bart",
            "FacebookAI/roberta-base",
            {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1},
        ),
    ],
)
def test_other_architectures_serve_the_methods_that_hide_words(
    architecture, words, sizes, tmp_path
):
    torch.manual_seed(0)
    config = AutoConfig.for_model(architecture, initializer_range=0.3, init_std=0.3, **sizes)
    model = AutoModelForSequenceClassification.from_config(config).eval()
    model.save_pretrained(tmp_path)
    tokenizer(words).save_pretrained(tmp_path)
    loaded = absa.load(tmp_path)
    [found] = absa.explain(loaded, "Cold tea again", method="occlusion", removal="delete")
    with torch.no_grad():
        whole, without = (
            model(**tokenizer(words)(text, return_tensors="pt")).logits.softmax(-1)[0]
            for text in ("Cold tea again", "Cold again")
        )
    assert found.scores[1] == pytest.approx(float((whole - without)[whole.argmax()]), abs=1e-5)
    with pytest.raises(AbsaError, match="gives only probabilities"):
        absa.explain(loaded, "Cold tea", method="gradient")


def test_a_folder_without_its_tokenizer_is_refused(tmp_path):
    AutoModelForSequenceClassification.from_config(tiny_config("bert")).save_pretrained(tmp_path)
    with pytest.raises(AbsaError, match="tokenizer"):
        absa.load(tmp_path)


def test_a_models_own_code_runs_only_when_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "code")
    )
    folder, marker = tmp_path / "model", tmp_path / "ran"
    saved_classifier(folder)
    (folder / "own.py").write_text(
        f"open({str(marker)!r}, 'w').close()\n"
        "from transformers import BertConfig, BertForSequenceClassification\n"
        "class Config(BertConfig):\n    model_type = 'own'\n"
        "class Model(BertForSequenceClassification):\n    config_class = Config\n"
    )
    own = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "own", "auto_map": own}))
    with pytest.raises(AbsaError, match="--trust-remote-code"):
        absa.load(folder)
    assert not marker.exists()
    assert absa.explain(absa.load(folder, trust_remote_code=True), "Cold tea")[0].rationale
    assert marker.exists()
