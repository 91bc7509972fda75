import numpy as np
import pytest
import torch
from torch.nn import functional

from absa.saliency.methods import SaliencySettings
from helpers import example, tiny_classifier
from scoring import explain

OPINION = example("The unaffordable tea was cold", aspect="price")


def by_autograd(classifier, scales):
    """The paper's steps, on transformers' own forward pass."""
    encoder, head = classifier.network.encoder, classifier.network.head
    inputs = classifier.tokenizer(
        ["price"], list(OPINION.words), is_split_into_words=True, return_tensors="pt"
    )
    label = head(encoder(**inputs).last_hidden_state[:, 0]).argmax(1)
    embedded = encoder.embeddings(inputs["input_ids"], inputs["token_type_ids"])
    gradient = 0
    for scale in scales:
        point = (scale * embedded).requires_grad_()
        with encoder.embeddings.register_forward_hook(lambda *_, point=point: point):
            logits = head(encoder(**inputs).last_hidden_state[:, 0])
        gradient += torch.autograd.grad(functional.cross_entropy(logits, label), point)[0]
    norms = (embedded * gradient)[0].norm(dim=-1)
    owners = list(zip(inputs.sequence_ids(), inputs.word_ids(), strict=True))
    return [
        max(
            float(n / norms.sum())
            for n, owner in zip(norms, owners, strict=True)
            if owner == (1, w)
        )
        for w in range(len(OPINION.words))
    ]


@pytest.mark.parametrize("architecture", ["bert", "electra"])
@pytest.mark.parametrize("scales", [[1], [0, 0.5, 1]])
def test_scores_follow_the_papers_steps(architecture, scales):
    classifier = tiny_classifier(architecture)
    settings = SaliencySettings(gradient={"points": len(scales)})
    padded_beside = example("A much longer text " * 4, aspect="price")
    found, _ = explain(classifier, [OPINION, padded_beside], "gradient", settings, seed=0)
    np.testing.assert_allclose(found.scores, by_autograd(classifier, scales), rtol=2e-3)


def test_a_sure_models_gradient_does_not_round_to_zero():
    classifier = tiny_classifier()
    classifier.network.head[-1].bias.data[0] += 50
    [found] = explain(classifier, [OPINION], "gradient", SaliencySettings(), seed=0)
    assert found.probabilities["negative"] == 1
    assert min(found.scores) > 1e-3


@pytest.mark.parametrize("method", ["gradient", "integrated-gradients", "attention"])
def test_the_callers_inference_mode_changes_nothing(method):
    classifier = tiny_classifier()
    with torch.inference_mode():
        inside = explain(classifier, [OPINION], method, SaliencySettings(), seed=0)
    assert inside == explain(classifier, [OPINION], method, SaliencySettings(), seed=0)
