import copy

import numpy as np
import pytest
import torch
from models import small
from models.small import answers
from transformers import AutoModelForCausalLM

import absa
from absa.models.classifier import ModelError


def state(model, words):
    return [
        [(m.training, [*m._forward_hooks], sorted(vars(m))) for m in model.modules()],
        [(id(w), w.requires_grad, w.grad, w.dtype, w.tolist()) for w in model.parameters()],
        [(id(each), each.dtype) for each in model.buffers()],
        model.config.to_dict(),
        model.config._attn_implementation,
        words.backend_tokenizer.to_str(),
        words.backend_tokenizer.encode_special_tokens,
        torch.get_rng_state().tolist(),
    ]


@pytest.mark.parametrize("architecture", ["bert", "electra", "llama"])
def test_a_model_in_training_answers_in_float32_and_is_left_as_it_was(architecture):
    options = {"tokenizer": small.tokenizer(model_max_length=12)}
    options["tokenizer"].backend_tokenizer.enable_truncation(5)
    if architecture == "llama":
        model = small.network(architecture, AutoModelForCausalLM, attention_dropout=0.5)
        options |= {"prompt": "{text}:", "labels": ["bad", "good"]}
    else:
        model = small.network(architecture)
    model.bfloat16().train().get_input_embeddings().requires_grad_(False).eval()
    expected = answers(absa.load(copy.deepcopy(model).float().eval(), **options))
    before = state(model, options["tokenizer"])

    loaded = absa.load(model, **options)
    np.testing.assert_allclose(answers(loaded), expected, atol=1e-6)
    np.testing.assert_allclose(small.gradients(loaded.classifier)[0], expected, atol=1e-5)
    small.attention(loaded.classifier)
    assert loaded.fingerprint
    assert state(model, options["tokenizer"]) == before

    batch = small.batch_of(loaded.classifier)
    with pytest.raises(ModelError), loaded.classifier.running():
        loaded.classifier.network.attention(batch._replace(ids=batch.ids + 1000))
    assert state(model, options["tokenizer"]) == before


@pytest.mark.parametrize("architecture", ["bert", "llama"])
@pytest.mark.parametrize("mode", [torch.inference_mode, torch.no_grad])
def test_what_is_loaded_and_asked_without_gradients_still_has_them(architecture, mode, tmp_path):
    folder = small.saved(tmp_path, small.network(architecture))

    def load_both():
        own = absa.load(small.network(architecture), tokenizer=small.tokenizer())
        return absa.load(folder), own

    usual = [small.gradients(loaded.classifier) for loaded in load_both()]
    with mode():
        for loaded, expected in zip(load_both(), usual, strict=True):
            answers(loaded)
            torch.testing.assert_close(small.gradients(loaded.classifier), expected)
