import numpy as np
import pytest
import torch
from models import small
from models.small import TEXTS

import absa

WORDS = small.tokenizer("unigram")
# With the positions whose states the head reads.
READING = [
    ("bert", {}, 0),
    ("deberta-v2", {"position_biased_input": False, "relative_attention": True}, 0),
    ("modernbert", {}, 0),
    ("modernbert", {"classifier_pooling": "mean"}, slice(None)),
    ("convbert", {}, 0),
    ("gpt2", {"pad_token_id": None}, -1),
    ("llama", {}, -1),
]


@pytest.mark.parametrize(
    ("architecture", "options"), [*(each[:2] for each in READING), ("longformer", {}), ("fnet", {})]
)
def test_gradients_are_those_of_transformers_on_each_text_alone(architecture, options):
    model = small.network(architecture, **options)
    _, found = small.gradients(absa.load(model, tokenizer=WORDS).classifier)
    block = getattr(model.base_model, "embeddings", None) or model.get_input_embeddings()
    outputs = []
    block.register_forward_hook(lambda *call: outputs.append(call[-1]))
    for text, row in zip(TEXTS, found, strict=True):
        inputs = WORDS(text, return_tensors="pt")
        [[first, second]], length = model(**inputs).logits, inputs.input_ids.shape[1]
        [[expected]] = torch.autograd.grad(first - second, outputs[-1])
        torch.testing.assert_close(row[:length], expected[:length], atol=1e-4, rtol=1e-3)
        assert not row[length:].any()


@pytest.mark.parametrize(("architecture", "options", "read"), [*READING, ("longformer", {}, None)])
def test_attention_is_from_where_the_head_reads(architecture, options, read):
    model = small.network(architecture, **options)
    found = small.attention(absa.load(model, tokenizer=WORDS).classifier)
    model.set_attn_implementation("eager")
    for text, row in zip(TEXTS, found, strict=True):
        inputs = WORDS(text, return_tensors="pt")
        length = inputs.input_ids.shape[1]
        with torch.no_grad():
            outputs = model(**inputs, output_attentions=True)
        if read is None:
            expected = outputs.global_attentions[-1][0, :, :length, 0].mean(0)
        else:
            expected = outputs.attentions[-1][0, :, read].reshape(-1, length).mean(0)
        np.testing.assert_allclose(row[:length], expected, atol=1e-5)
        assert row.sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("architecture", ["reformer", "bart", "xlnet"])
def test_a_model_without_gradients_says_so(architecture):
    with pytest.raises(absa.AbsaError, match="gives only probabilities"):
        small.gradients(absa.load(small.network(architecture), tokenizer=WORDS).classifier)


@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_a_quantised_model_answers_as_on_each_text_alone_and_gives_no_partial_gradient():
    model = small.network()
    torch.ao.quantization.quantize_dynamic(model.bert.encoder, {torch.nn.Linear}, inplace=True)
    loaded, texts = absa.load(model, tokenizer=WORDS), ["great tea", "awful soup", "very bad"]
    expected = small.logits(model, WORDS, texts).softmax(-1)
    np.testing.assert_allclose(small.answers(loaded, texts), expected, atol=1e-5)
    with pytest.raises(absa.AbsaError, match="gives only probabilities"):
        small.gradients(loaded.classifier)


@pytest.mark.parametrize("architecture", ["reformer", "fnet", "funnel", "squeezebert"])
def test_a_model_without_attention_between_tokens_says_so(architecture):
    with pytest.raises(absa.AbsaError, match="no attention weights"):
        small.attention(absa.load(small.network(architecture), tokenizer=WORDS).classifier)
