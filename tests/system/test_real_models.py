"""Published models and tokenizers, which have settings that the small ones lack."""

import numpy as np
import pytest
import torch
from models import small
from transformers import AutoModelForCausalLM, AutoTokenizer, pipeline

import absa
from absa.models.tokens.published import AS_PUBLISHED, PublishedTokenizer
from helpers import example, lexicon

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
STARS = "nlptown/bert-base-multilingual-uncased-sentiment"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXTS = ["The soup was lovely, but the wait wasn't.", " Café  naïve:\n$3.50 <br /> 好吃👍 "]


@pytest.mark.parametrize(
    "name", ["FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base", SMOLLM, STARS]
)
@pytest.mark.parametrize("side", ["left", "right"])
def test_the_unmasked_tokens_are_the_tokenizers(name, side):
    words = AutoTokenizer.from_pretrained(name, truncation_side=side)
    encoder = PublishedTokenizer(words, AS_PUBLISHED, 32)
    for text in [*TEXTS, "Great!!! " * 40, "[SEP] </s> <|im_end|> <mask> a", "\u200b"]:
        for aspect in (None, "the price"):
            found = encoder.tokenize(example(text, aspect=aspect)).unmasked().ids[0].tolist()
            assert found == words(text, aspect, truncation=True, max_length=32).input_ids


@pytest.mark.parametrize(
    ("name", "labels", "first_outputs"),
    [
        (DISTILBERT, None, [0, 1]),
        (STARS, ["negative", "negative", "neutral", "positive", "positive"], [0, 2, 3]),
    ],
)
def test_a_classifier_gives_its_pipelines_scores_and_the_methods_find_the_opinion(
    name, labels, first_outputs
):
    scores = [
        [each["score"] for each in sorted(row, key=lambda each: each["label"])]
        for row in pipeline("text-classification", name, top_k=None)(TEXTS)
    ]
    model = absa.load(name, labels=labels)
    expected = np.add.reduceat(scores, first_outputs, axis=1)
    np.testing.assert_allclose(small.answers(model, TEXTS), expected, atol=1e-5)

    methods = ["gradient", "gated-gradient", "search"]
    found = absa.explain(model, "We found the staff rude on Monday", method=methods)
    assert [each.words[each.ranking[0]] for each in found] == ["rude"] * 3


def test_a_chat_model_is_as_likely_to_give_a_label_as_it_is_to_generate_it():
    prompt, labels = "Review: {text}\nDid the writer like it? Answer yes or no.", ["No", "Yes"]
    own = AutoModelForCausalLM.from_pretrained(SMOLLM, dtype=torch.float32)
    words = AutoTokenizer.from_pretrained(SMOLLM)
    model = absa.load(SMOLLM, prompt=prompt, labels=labels)
    for text, found in zip(TEXTS, small.answers(model, TEXTS), strict=True):
        turn = [{"role": "user", "content": prompt.format(text=text)}]
        inputs = words.apply_chat_template(turn, add_generation_prompt=True, return_tensors="pt")
        written = own.generate(
            **inputs, max_new_tokens=1, output_logits=True, return_dict_in_generate=True
        )
        expected = written.logits[0][0, words.convert_tokens_to_ids(labels)].softmax(-1)
        np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_bundled_tagger_raises_the_aspect_beside_its_opinion():
    lime, raised = absa.explain(
        lexicon, "Sadly the soup was awful today.", method=["lime", "lime+asw"]
    )
    assert abs(lime.scores[2]) < 0.1 * lime.scores[4]
    assert [raised.words[index] for index in raised.rationale] == ["soup", "awful"]


@pytest.fixture(scope="module")
def distilbert():
    return absa.load(DISTILBERT)


@pytest.fixture(scope="module")
def reference():
    """The same model, run by transformers alone."""
    return pipeline("text-classification", DISTILBERT, top_k=None, device="cpu")


def probability(reference, text, label):
    [row] = reference([text])
    return next(each["score"] for each in row if each["label"] == label)


def test_words_that_stand_in_for_each_other_get_no_rationale_from_occlusion(distilbert):
    text = "Superb , superb , superb , superb soup"
    occluded, sampled = absa.explain(distilbert, text, method=["occlusion", "lime"], queries=128)
    assert occluded.rationale == ()
    assert occluded.note.startswith("No single word moves the probability")
    assert sampled.rationale == (0, 2, 4, 6)


def test_occlusion_is_what_the_pipeline_loses_with_each_word_masked(distilbert, reference):
    words = ["The", "film", "is", "not", "bad"]
    [found] = absa.explain(distilbert, " ".join(words), method="occlusion")
    masked = [" ".join([*words[:at], "[MASK]", *words[at + 1 :]]) for at in range(len(words))]
    whole = probability(reference, found.text, found.label)
    expected = [whole - probability(reference, text, found.label) for text in masked]
    assert max(expected) > 0.5
    np.testing.assert_allclose(found.scores, expected, atol=1e-4)


def test_what_the_default_method_claims_holds_in_the_pipeline(distilbert, reference):
    [found] = absa.explain(distilbert, "The beds were lovely, and we left on Monday.")
    flipping, keeping = found.diagnostics["flipping"], found.diagnostics["keeping"]
    assert keeping["text"] == "lovely"
    assert "lovely" not in flipping["text"]
    assert flipping["probability"] < 0.5 < keeping["probability"]
    for claim in (flipping, keeping):
        expected = probability(reference, claim["text"], "POSITIVE")
        assert claim["probability"] == pytest.approx(expected, abs=1e-4)


def test_integrated_gradients_are_those_of_a_fine_sum_along_the_path(distilbert, reference):
    [found] = absa.explain(distilbert, "Not worth the walk.", method="integrated-gradients")
    points = 200
    inputs = reference.tokenizer([found.text] * points, return_tensors="pt")
    midpoints = (torch.arange(points) + 0.5) / points
    scales = midpoints[:, None].repeat(1, inputs.input_ids.shape[1]).requires_grad_()
    embeddings = reference.model.distilbert.embeddings
    with embeddings.register_forward_hook(lambda _, __, output: output * scales[..., None]):
        logits = reference.model(inputs.input_ids).logits
    negative = logits.softmax(dim=-1)[:, 0]
    [slopes] = torch.autograd.grad(negative.sum(), scales)
    # Each word is one token, between [CLS] and [SEP].
    np.testing.assert_allclose(found.scores, slopes.mean(dim=0)[1:-1], atol=0.02)
    assert abs(found.diagnostics["completeness_error"]) <= 0.01
