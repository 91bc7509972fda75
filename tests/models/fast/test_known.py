import numpy as np
import pytest
import torch
from models import small
from models.small import answers, logits
from torch import nn

import absa

WORDS = small.tokenizer()


class Doubled(nn.Linear):
    def forward(self, inputs):
        return 2 * super().forward(inputs)


def hook(layer):
    layer.intermediate.register_forward_hook(lambda *call: -call[-1])


def pre_hook(layer):
    layer.attention.self.query.register_forward_pre_hook(lambda _, inputs: -inputs[0])


def subclass(layer):
    layer.output.dense.__class__ = Doubled


def activation(layer):
    layer.intermediate.intermediate_act_fn = nn.Tanh()


def patch(layer):
    layer.output.dense.forward = lambda inputs: inputs[..., :32]


def no_bias(layer):
    layer.attention.self.value.bias = None


@pytest.mark.parametrize("architecture", ["bert", "distilbert", "roberta", "xlm-roberta"])
def test_a_stock_model_takes_the_fast_path_even_after_giving_its_attention(architecture):
    model = small.network(architecture)
    logits(lambda **inputs: model(**inputs, output_hidden_states=True), WORDS)
    assert absa.load(model, tokenizer=WORDS).classifier.network.fast_layers is not None


@pytest.mark.parametrize("change", [hook, pre_hook, subclass, activation, patch, no_bias])
def test_a_model_that_was_changed_is_run_by_its_own_code(change):
    model = small.network()
    loaded = absa.load(model, tokenizer=WORDS)
    stock = answers(loaded)
    with torch.no_grad():
        change(model.bert.encoder.layer[0])
    np.testing.assert_allclose(answers(loaded), logits(model, WORDS).softmax(-1), atol=1e-5)
    assert abs(answers(loaded) - stock).max() > 1e-3
