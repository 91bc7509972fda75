"""Examples, stand-in classifiers and small real models that several tests use."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from absa.data.words import split_words, words_at
from absa.models.network import Network, build_head
from absa.models.transformer import TransformerClassifier
from absa.records import Example
from absa.settings.models import Head, InputSettings

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
LABELS = ("negative", "neutral", "positive")
TOKENIZERS = {
    "bert": MINILM,
    "distilbert": MINILM,
    "electra": MINILM,
    "roberta": "FacebookAI/roberta-base",
    "xlm-roberta": "FacebookAI/xlm-roberta-base",
}


def example(text, **fields):
    offsets = split_words(text)
    fields = {"id": text, "sentence": text} | fields
    return Example(text=text, words=words_at(text, offsets), offsets=offsets, **fields)


def quoted(example, indices):
    return " ".join(example.words[index] for index in indices)


@cache
def tokenizer(name):
    return AutoTokenizer.from_pretrained(name)


def tiny_config(architecture, **options):
    """Weights wide enough that a mistake in any layer shows in the output."""
    words = tokenizer(TOKENIZERS[architecture])
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4}
    sizes |= {"hidden_dim": 48} if architecture == "distilbert" else {"intermediate_size": 48}
    sizes |= {"type_vocab_size": 1} if "roberta" in architecture else {}
    return AutoConfig.for_model(
        architecture,
        vocab_size=len(words),
        pad_token_id=words.pad_token_id,
        initializer_range=0.3,
        **sizes | options,
    )


def tiny_classifier(architecture="bert", **inputs):
    """A real architecture and tokenizer, with random weights and biases."""
    torch.manual_seed(0)
    encoder = AutoModel.from_config(tiny_config(architecture))
    for name, weight in encoder.named_parameters():
        if name.endswith("bias"):
            weight.data.normal_(std=0.3)
    network = Network(encoder, build_head(Head(), 32, len(LABELS)))
    words = tokenizer(TOKENIZERS[architecture])
    return TransformerClassifier(network, words, LABELS, InputSettings(**inputs))


class Formula:
    """A classifier whose probability of `positive` is a given function of words and masks."""

    labels = ("negative", "positive")

    def __init__(self, positive):
        self.positive = positive
        self.rows = []

    def words_seen(self, example):
        return len(example.words)

    def probabilities(self, queries, removal):
        self.rows += [(e.id, mask.tobytes()) for e, masks in queries for mask in masks]
        answers = [self.positive(e.words, masks) for e, masks in queries]
        return [np.stack([1 - answer, answer], axis=1) for answer in answers]
