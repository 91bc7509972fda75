import numpy as np
import pytest
import torch
from models.small import own_classifier

from absa.models.classifier import Query
from absa.models.fast.layers import dropout
from absa.models.networks.network import build_head
from absa.models.tokens.batching import batches, stack
from absa.settings.models import Head
from helpers import example

KNOWN = ["bert", "distilbert", "roberta", "xlm-roberta"]
TEXTS = [" ".join(["unaffordable tea, wasn't it?"] * count) for count in (1, 6, 2, 5, 1, 3)]
EXAMPLES = [example(text, aspect="price") for text in [*TEXTS, "Hm"]]


def one_batch(classifier):
    rows = stack([classifier.example_tokenizer.tokenize(each).unmasked() for each in EXAMPLES])
    [(_, batch)] = batches(rows, classifier.device, classifier.token_budget)
    return batch


def queries():
    random = np.random.default_rng(0)
    return [Query(each, random.random((9, len(each.words))) < 0.6) for each in EXAMPLES]


@pytest.mark.parametrize("architecture", KNOWN)
@pytest.mark.parametrize("pooling", ["first", "mean", "none"])
@pytest.mark.parametrize("training", [False, True])
def test_the_fast_path_gives_the_logits_and_gradients_of_transformers(
    architecture, pooling, training
):
    classifier = own_classifier(architecture)
    network, batch = classifier.network.requires_grad_().train(training), one_batch(classifier)
    network.pooling = pooling
    # Dropout's draws cannot be matched, so training mode runs with none.
    for module in network.modules():
        module.training = training and module is network
    rates = {"attention_dropout": 0.0, "mix_dropout": 0.0, "output_dropout": 0.0}
    results = []
    for layers in ([layer._replace(**rates) for layer in network.fast_layers], None):
        network.fast_layers = layers
        network.zero_grad()
        logits = network(batch)[batch.real] if pooling == "none" else network(batch)
        logits.square().mean().backward()
        gradients = {name: w.grad for name, w in network.named_parameters() if w.grad is not None}
        results.append((logits, gradients))
    (fast, fast_gradients), (plain, plain_gradients) = results
    torch.testing.assert_close(fast, plain, atol=1e-4, rtol=1e-4)
    for name, gradient in plain_gradients.items():
        found = fast_gradients.get(name, torch.zeros_like(gradient))
        torch.testing.assert_close(found, gradient, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("architecture", ["bert", "convbert", "mobilebert"])
@pytest.mark.parametrize("removal", ["mask", "delete"])
def test_probabilities_do_not_depend_on_batching(architecture, removal, monkeypatch):
    classifier = own_classifier(architecture)
    assert (classifier.network.fast_layers is None) == (architecture != "bert")
    together = classifier.probabilities(queries(), removal)
    classifier.token_budget = 1
    monkeypatch.setattr("absa.models.neural._WINDOW", 200)
    apart = classifier.probabilities(queries()[::-1], removal)[::-1]
    np.testing.assert_allclose(np.array(together), np.array(apart), atol=1e-5)
    assert np.ptp(np.array(together)[..., 0]) > 0.01


def test_the_papers_head_has_its_published_size():
    head = build_head(Head(hidden=[1536, 256], dropout=[0.2, 0.5, 0.1]), 768, 3)
    assert sum(weight.numel() for weight in head.parameters()) == 1_575_427


def test_dropout_drops_its_share_keeps_the_mean_and_follows_the_seed():
    ones = torch.ones(999, 1001)
    torch.manual_seed(0)
    first, second = dropout(ones, 0.1, True), dropout(ones, 0.1, True)
    assert (first == 0).float().mean() == pytest.approx(0.1, abs=0.002)
    assert first.mean() == pytest.approx(1, abs=0.002)
    assert not first.equal(second)
    torch.manual_seed(0)
    assert first.equal(dropout(ones, 0.1, True))
    assert dropout(ones, 0.1, False).equal(ones)
