import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification

from absa import AbsaError
from absa.models.classifier import Query, keep_all
from absa.models.foreign import load_foreign
from absa.saliency.methods import explain
from absa.settings.saliency import SaliencySettings
from helpers import MINILM, TOKENIZERS, example, tiny_config, tokenizer

EXAMPLES = [example(text, aspect="the price") for text in ("It wasn't cheap: $3.50!", "Hm")]


@pytest.mark.parametrize("architecture", TOKENIZERS)
def test_a_classifier_from_elsewhere_gives_its_own_probabilities(architecture, tmp_path):
    torch.manual_seed(0)
    config = tiny_config(architecture, id2label={0: "bad", 1: "good"})
    model = AutoModelForSequenceClassification.from_config(config).eval()
    words = tokenizer(TOKENIZERS[architecture])
    model.save_pretrained(tmp_path)
    words.save_pretrained(tmp_path)
    classifier = load_foreign(str(tmp_path))
    assert classifier.labels == ("bad", "good")
    assert (classifier.network.fast_layers is None) == (architecture == "electra")
    found = classifier.probabilities([Query(e, keep_all(e)[None]) for e in EXAMPLES], "mask")
    for each, rows in zip(EXAMPLES, found, strict=True):
        with torch.no_grad():
            expected = model(**words(each.aspect, each.text, return_tensors="pt")).logits.softmax(
                -1
            )
        np.testing.assert_allclose(rows, expected, atol=1e-5)
    assert min(explain(classifier, EXAMPLES, "gradient", SaliencySettings(), 0)[0].scores) > 0


def test_an_encoder_without_a_trained_head_is_refused():
    with pytest.raises(AbsaError, match="not a trained classifier"):
        load_foreign(MINILM)
