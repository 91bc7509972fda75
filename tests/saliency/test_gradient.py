import numpy as np
import pytest
import torch
from torch.nn import functional

from absa.saliency.gradient import predicted_loss
from absa.saliency.methods import explain
from absa.settings.saliency import SaliencySettings
from helpers import example, tiny_classifier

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


def test_the_loss_of_a_sure_model_does_not_round_to_zero():
    logits = torch.tensor([[50.0, 0.0, 0.0], [1.0, 2.0, 0.5]], requires_grad=True)
    labels = torch.tensor([0, 1])
    loss = predicted_loss(logits, labels)
    assert loss[0].item() == pytest.approx(2 * np.exp(-50), rel=1e-6, abs=0)
    assert loss[1].item() == pytest.approx(functional.cross_entropy(logits[1], labels[1]).item())
    assert torch.autograd.grad(loss[0], logits)[0][0, 0] < 0
