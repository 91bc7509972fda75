import numpy as np
import pytest
import torch

from absa.saliency.integrated_gradients import refined
from absa.saliency.methods import SaliencySettings
from helpers import Formula, example, tiny_classifier
from scoring import explain

OPINION = example("the tea was cold")


def integrate(classifier, **settings):
    given = SaliencySettings(integrated_gradients=settings)
    return explain(classifier, [OPINION], "integrated-gradients", given, seed=0)[0]


def inputs(classifier):
    return classifier.tokenizer(OPINION.text, return_tensors="pt")


@pytest.mark.parametrize("rule", ["gauss-legendre", "trapezoid"])
def test_integrated_gradients_are_complete_in_the_limit_and_say_how_far_off_they_are(rule):
    classifier = tiny_classifier()
    rough, fine = (integrate(classifier, points=points, rule=rule) for points in (3, 400))
    errors = [abs(record.diagnostics["completeness_error"]) for record in (fine, rough)]
    assert errors[0] < 1e-4 < 1e-3 < errors[1]


def test_refining_finds_a_sudden_change_that_fixed_points_miss():
    def path(scales):
        probability = 1 / (1 + np.exp(-(np.array(scales) - 0.0137).clip(max=0.1) * 3000))
        return probability, np.outer(3000 * probability * (1 - probability), [0.75, 0.25])

    integral, change, points = refined(path, 0.01)
    assert change == pytest.approx(1)
    assert integral == pytest.approx([0.75, 0.25], abs=0.01)
    assert points < 100
    nodes, weights = np.polynomial.legendre.leggauss(100)
    assert abs((weights / 2 @ path((nodes + 1) / 2)[1]).sum() - 1) > 0.1


def test_integrated_gradients_are_complete_by_default_and_a_preset_has_the_papers_points():
    assert abs(integrate(tiny_classifier()).diagnostics["completeness_error"]) <= 0.01
    assert SaliencySettings(preset="li").options("integrated-gradients").points == 25


def test_integrated_gradients_equal_a_plain_sum_along_the_path_from_zero():
    classifier = tiny_classifier()
    found = integrate(classifier, points=100)
    encoder, head = classifier.network.encoder, classifier.network.head
    embedded = encoder.embeddings(inputs(classifier)["input_ids"])
    path = ((torch.arange(1000)[:, None, None] + 0.5) / 1000 * embedded).requires_grad_()
    probabilities = head(encoder.encoder(path).last_hidden_state[:, 0]).softmax(-1)
    [gradient] = torch.autograd.grad(
        probabilities[:, classifier.labels.index(found.label)].sum(), path
    )
    expected = (gradient.mean(0) * embedded[0]).sum(-1)[1:-1]
    np.testing.assert_allclose(found.scores, expected, atol=1e-4)


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_attention_is_the_last_layers_and_leaves_the_model_as_it_was(pooling):
    classifier = tiny_classifier()
    classifier.network.pooling = pooling
    found, _ = explain(
        classifier, [OPINION, example("tea " * 9)], "attention", SaliencySettings(), 0
    )
    encoder = classifier.network.encoder
    assert encoder.config._attn_implementation == "sdpa"
    encoder.set_attn_implementation("eager")
    weights = encoder(**inputs(classifier), output_attentions=True).attentions[-1][0].mean(0)
    expected = weights[0] if pooling == "first" else weights.mean(0)
    np.testing.assert_allclose(found.scores, expected[1:-1], atol=1e-5)


def test_occlusion_is_the_fall_in_probability():
    model = Formula(lambda words, masks: 0.5 + masks @ [0.1, -0.05, 0, 0.3])
    [found] = explain(model, [OPINION], "occlusion", SaliencySettings(), seed=0)
    assert found.scores == pytest.approx([0.1, -0.05, 0, 0.3])
    assert found.queries == len(model.rows) == 5
