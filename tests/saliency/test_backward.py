import numpy as np
import pytest
import torch
from models import small
from peft import LoraConfig, get_peft_model
from scipy.special import logit
from torch import nn

import absa
from absa.api.shortcuts import request_for
from absa.models.networks.linearised import linearised
from absa.models.networks.lstm import Lstm, word_tokenizer
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import batches, stack
from absa.saliency import backward
from absa.saliency.methods import METHODS, SaliencySettings
from absa.settings.models import InputSettings, LstmShape
from helpers import example, saved_classifier
from scoring import explain

TEXTS = [example("the tea was cold and bad"), example("good tea")]


def lstm():
    torch.manual_seed(0)
    words = word_tokenizer(each.text for each in TEXTS)
    network = Lstm(LstmShape(embedding_size=8, hidden_size=8), len(words), 2)
    return NeuralClassifier(network, words, ["a", "b"], InputSettings())


def classifier_of(name):
    if name == "lstm":
        return lstm()
    model = small.network(name.removesuffix("+lora"))
    words = small.tokenizer("bytes", decoder=name in ("gpt2", "llama"))
    if name.endswith("+lora"):
        model = get_peft_model(model, LoraConfig(task_type="SEQ_CLS", init_lora_weights=False))
    return absa.load(model, tokenizer=words).classifier


NETWORKS = [
    "bert", "distilbert", "roberta", "xlm-roberta", "deberta-v2", "modernbert", "gpt2", "llama",
    "bert+lora", "lstm",
]  # fmt: skip


@pytest.mark.parametrize("name", NETWORKS)
def test_without_biases_the_relevances_add_up_to_the_log_odds(name):
    classifier = classifier_of(name)
    for key, weight in classifier.network.named_parameters():
        # GPT-2 adds its positions after the word table, so they are a bias too.
        if "bias" in key or "wpe" in key:
            weight.data.zero_()
    rows = stack([classifier.example_tokenizer.tokenize(each).unmasked() for each in TEXTS])
    [(_, batch)] = batches(rows, classifier.device, 1000)
    with classifier.running():
        embedded = classifier.network.embed(batch).detach().requires_grad_()
        usual = classifier.network(batch, embedded)
        with linearised(classifier.network):
            logits = classifier.network(batch, embedded)
        sums = [
            (torch.autograd.grad((each[:, 0] - each[:, 1]).sum(), embedded)[0] * embedded).sum(
                (1, 2)
            )
            for each in (logits, usual)
        ]
    margin = (usual[:, 0] - usual[:, 1]).detach()
    torch.testing.assert_close(logits, usual, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(sums[0], margin, atol=1e-5, rtol=2e-3)
    assert not torch.allclose(sums[1], margin, atol=1e-5, rtol=2e-3), "a plain gradient would do"
    [found] = explain(classifier, TEXTS[:1], "relevance", SaliencySettings(removal="delete"), 0)
    assert found.signed
    assert len(set(found.scores)) == 6


def linear_classifier():
    """Return it, and each word's exact part in the log-odds of the label "a"."""
    classifier = lstm()
    network = classifier.network
    network.head = nn.Linear(8, 2).requires_grad_(False)
    network.encoder.words.weight[: len(classifier.tokenizer.all_special_ids)] = 0
    network.encoder.words.weight[classifier.tokenizer("good bad was").input_ids] *= -1
    network.forward = lambda batch, embedded=None: network.head(
        ((network.embed(batch) if embedded is None else embedded) * batch.real[..., None]).sum(1)
    )
    vectors = network.encoder.words.weight[classifier.tokenizer(TEXTS[0].text).input_ids]
    return classifier, (vectors @ (network.head.weight[0] - network.head.weight[1])).numpy()


@pytest.mark.parametrize("method", ["relevance", "gated-gradient", "search"])
def test_on_a_linear_network_it_is_each_words_exact_part(method):
    classifier, exact = linear_classifier()
    found, _ = explain(classifier, TEXTS, method, SaliencySettings(), 0, for_label="a")
    np.testing.assert_allclose(found.scores, exact, atol=1e-6)


@pytest.mark.parametrize("method", [m for m in METHODS if METHODS[m].scale != "size"])
@pytest.mark.parametrize("start", [None, "phrases"])
def test_on_a_linear_model_every_signed_method_gives_a_word_the_sign_of_its_weight(method, start):
    classifier, exact = linear_classifier()
    settings = SaliencySettings(search={"start": start})
    [found] = explain(classifier, TEXTS[:1], method, settings, 0, for_label="a")
    assert set(np.sign(exact)) == {-1, 1}
    assert np.sign(found.scores).tolist() == np.sign(exact).tolist()


def gated_odds(classifier, gates):
    [(_, batch)] = batches(
        classifier.example_tokenizer.tokenize(TEXTS[0]).unmasked(), classifier.device, 1000
    )
    with classifier.running(gradients=False):
        batch = batch._replace(
            gates=gates[None], renormalised=not classifier.example_tokenizer.can_mask
        )
        return float(classifier.log_odds(batch)[0, 0])


@pytest.mark.parametrize("name", [name for name in NETWORKS if name != "lstm"])
def test_a_score_is_the_slope_of_the_log_odds_along_the_words_own_gate(name):
    classifier = classifier_of(name)
    settings = SaliencySettings(removal="delete")
    label = classifier.labels[0]
    found, _ = explain(classifier, TEXTS, "gated-gradient", settings, 0, for_label=label)
    table = classifier.example_tokenizer.tokenize(TEXTS[0])
    positions, words = table.links.T
    gates = torch.ones(table.unmasked().ids.shape[1])
    assert gated_odds(classifier, gates) == pytest.approx(logit(found.probabilities[label]), 1e-3)
    gates[positions] = 0.5
    for word, score in enumerate(found.scores):
        step = torch.zeros_like(gates)
        step[positions[words == word]] = 0.005
        slope = (gated_odds(classifier, gates + step) - gated_odds(classifier, gates - step)) / 0.01
        assert score == pytest.approx(slope, abs=2e-3, rel=0.02)
    assert max(map(abs, found.scores)) > 0.02


@pytest.mark.parametrize("name", ["bert", "distilbert", "roberta"])
@pytest.mark.parametrize("attention", ["eager", "sdpa"])
@pytest.mark.parametrize("mask_token", ["<mask>", None])
def test_the_fast_path_and_the_models_own_pass_have_the_same_gates(name, attention, mask_token):
    model = small.network(name, attn_implementation=attention)
    words = small.tokenizer("bytes", mask_token=mask_token)
    loaded = absa.load(model, tokenizer=words)
    fast = absa.explain(loaded, TEXTS, method="gated-gradient")
    # A hook takes a model off the fast path.
    model.register_forward_hook(lambda *_: None)
    for one, other in zip(fast, absa.explain(loaded, TEXTS, method="gated-gradient"), strict=True):
        assert one.scores == pytest.approx(other.scores, abs=1e-4)


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_without_a_mask_token_a_closed_gate_is_as_if_the_token_were_not_attended_to(attention):
    model = small.network("llama", attn_implementation=attention)
    classifier = absa.load(model, tokenizer=small.tokenizer("bytes", decoder=True)).classifier
    ids = torch.from_numpy(classifier.example_tokenizer.tokenize(TEXTS[0]).unmasked().ids)
    gates = torch.ones(ids.shape[1])
    gates[2] = 0
    [[one, other, *_]] = model(ids, attention_mask=gates[None].long()).logits.detach()
    assert gated_odds(classifier, gates) == pytest.approx(float(one - other), abs=1e-4)


@pytest.mark.parametrize("name", ["fnet", "longformer", "lstm"])
def test_a_network_with_no_plain_attention_is_gated_at_its_embeddings(name):
    settings = SaliencySettings(removal="delete")
    [found] = explain(classifier_of(name), TEXTS[:1], "gated-gradient", settings, 0)
    assert len(set(found.scores)) == 6


def test_no_default_uses_propagation_rules(tmp_path, monkeypatch):
    monkeypatch.setattr(backward, "linearised", lambda network: pytest.fail("it was used"))
    model, texts = absa.load(saved_classifier(tmp_path)), [f"tea {n} was cold" for n in range(20)]
    assert absa.explain(model, texts[0])[0].method == "search"
    assert "search" in absa.evaluate(model, texts).explanations
    assert absa.audit(model, texts).settings["method"] == "gated-gradient"
    assert "relevance" not in request_for(None, None, 0).methods
    with pytest.raises(pytest.fail.Exception):
        absa.explain(model, texts[0], method="relevance")
