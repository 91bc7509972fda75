"""Examples, stand-in classifiers and small real models that several tests use."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from absa.data.words import split_words, words_at
from absa.models.networks.network import build_head
from absa.models.networks.transformer import Transformer
from absa.models.neural import NeuralClassifier
from absa.records import Example
from absa.settings.models import Head, InputSettings

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
LABELS = ("negative", "neutral", "positive")
FILLER = ["the", "tea", "we", "had", "at", "noon", "was", "table", "by", "window", ",", "rather"]
DECIDING = {"great": "positive", "awful": "negative", "today": "neutral"}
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


def planted(count, seed):
    """Sentences in which one word decides the label."""
    random = np.random.default_rng(seed)
    examples = []
    for number in range(count):
        words = list(random.choice(FILLER, random.integers(3, 11)))
        deciding = list(DECIDING)[number % 3]
        words.insert(random.integers(len(words) + 1), deciding)
        examples.append(example(" ".join(words), id=f"{seed}:{number}", label=DECIDING[deciding]))
    return examples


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
        **sizes | {"initializer_range": 0.3} | options,
    )


def tiny_classifier(architecture="bert", **inputs):
    """A real architecture and tokenizer, with random weights and biases."""
    torch.manual_seed(0)
    encoder = AutoModel.from_config(tiny_config(architecture))
    for name, weight in encoder.named_parameters():
        if name.endswith("bias"):
            weight.data.normal_(std=0.3)
    network = Transformer(encoder, build_head(Head(), 32, len(LABELS)))
    words = tokenizer(TOKENIZERS[architecture])
    return NeuralClassifier(network, words, LABELS, InputSettings(**inputs))


def saved_classifier(folder, architecture="bert", **options):
    """A Hugging Face folder with a sequence classifier, as someone else would publish it."""
    torch.manual_seed(0)
    config = tiny_config(architecture, **{"id2label": {0: "NEGATIVE", 1: "POSITIVE"}} | options)
    AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    tokenizer(TOKENIZERS[architecture]).save_pretrained(folder)
    return str(folder)


def lexicon(texts):
    """A user's own function: it counts two words."""
    words = [text.lower().replace(",", " ").split() for text in texts]
    positive = 1 / (1 + np.exp([3 * (w.count("awful") - w.count("great")) - 0.1 for w in words]))
    return np.stack([1 - positive, positive], axis=1)


class Formula:
    """A classifier whose probability of `positive` is a given function of words and masks."""

    labels = ("negative", "positive")

    def __init__(self, positive):
        self.positive = positive
        self.rows = []

    def words_seen(self, example):
        return range(len(example.words))

    def probabilities(self, queries, removal):
        self.rows += [(e.id, mask.tobytes()) for e, masks in queries for mask in masks]
        answers = [self.positive(e.words, masks) for e, masks in queries]
        return [np.stack([1 - answer, answer], axis=1) for answer in answers]


def conllu(*parses):
    """From sentences written as `word/TAG/head/relation ...`."""
    blocks = (
        "".join(
            f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
            for number, word in enumerate(parse.split(), start=1)
            for form, tag, head, relation in [word.split("/")]
        )
        for parse in parses
    )
    return "\n".join(blocks)
