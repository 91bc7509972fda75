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
def test_a_classifier_gives_its_pipelines_scores_and_its_gradient_finds_the_opinion(
    name, labels, first_outputs
):
    scores = [
        [each["score"] for each in sorted(row, key=lambda each: each["label"])]
        for row in pipeline("text-classification", name, top_k=None)(TEXTS)
    ]
    model = absa.load(name, labels=labels)
    expected = np.add.reduceat(scores, first_outputs, axis=1)
    np.testing.assert_allclose(small.answers(model, TEXTS), expected, atol=1e-5)

    opinion = example("We found the staff rude on Monday")
    _, [gradient] = small.gradients(model.classifier, [opinion.text])
    table = model.classifier.example_tokenizer.tokenize(opinion)
    assert opinion.words[table.word_scores(gradient.norm(dim=-1).numpy(), "max").argmax()] == "rude"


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


def test_words_that_stand_in_for_each_other_get_no_rationale_from_occlusion(distilbert):
    text = "Superb soup , superb staff , superb beds , superb garden ."
    occluded, sampled = absa.explain(distilbert, text, method=["occlusion", "lime"], queries=128)
    assert occluded.rationale == ()
    assert [sampled.words[word].lower() for word in sampled.rationale].count("superb") >= 3


def test_integrated_gradients_converge_on_a_real_model(distilbert):
    texts = ["A sunny, friendly flat with deep sofas.", "Not worth the walk."]
    for each in absa.explain(distilbert, texts, method="integrated-gradients"):
        assert abs(each.diagnostics["completeness_error"]) <= 0.01
