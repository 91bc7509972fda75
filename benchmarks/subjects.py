"""The models and sentences that every benchmark uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import absa
from absa.asw.rule_table import NEGATORS
from absa.base.errors import AbsaError
from absa.base.seeding import generator
from absa.base.storage import read_records
from absa.data.downloads import public_file
from absa.data.words import by_text
from absa.models.classifier import Classifier
from absa.models.loading.folder import load_classifier
from absa.models.model import Model
from absa.models.networks.sequence_classifier import SequenceClassifier
from absa.models.neural import NeuralClassifier
from absa.models.tokens.question import ask
from absa.records import Example, Floats, Saliency
from absa.saliency.methods import SaliencySettings
from absa.saliency.scoring import explain
from absa.settings.models import InputSettings
from absa.study import layout

STUDY = Path(__file__).parents[1] / "studies" / "benchmark"
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
# For transformers on a CPU, 32 to 128 short texts a batch are equally fast.
_BATCH = 64


@dataclass(frozen=True)
class Subject:
    classifier: NeuralClassifier
    # The same model through transformers' own forward pass: tokenizer output to logits.
    plain: Callable[..., torch.Tensor]

    def on_strings(self, example: Example, texts: Sequence[str]) -> Floats:
        """A callback as a careful user writes it: sorted by length, batched, no gradients."""
        tokenizer = self.classifier.tokenizer
        question = ask(self.classifier.example_tokenizer.settings.question, example)
        parts = [list(texts)] if question is None else [[question] * len(texts), list(texts)]
        encoded = tokenizer(*parts)
        order = np.argsort([len(ids) for ids in encoded["input_ids"]])
        answers = np.empty((len(texts), len(self.classifier.labels)))
        with torch.inference_mode():
            for start in range(0, len(texts), _BATCH):
                rows = order[start : start + _BATCH]
                batch = {name: [values[row] for row in rows] for name, values in encoded.items()}
                logits = self.plain(**tokenizer.pad(batch, return_tensors="pt"))
                answers[rows] = logits.softmax(dim=-1).numpy()
        return answers


def study_examples(name: str) -> list[Example]:
    path = STUDY / layout.examples_file(name)
    if not path.exists():
        raise AbsaError("the benchmarks need `dvc repro finetune` in studies/benchmark first.")
    return read_records(path, Example)


def sentences(count: int, words: range = range(1, 1000)) -> list[Example]:
    """Distinct SemEval test sentences, drawn at random. A smaller draw is part of a larger."""
    distinct = [opinions[0] for opinions in by_text(study_examples("test")).values()]
    shuffled = (distinct[i] for i in generator("benchmark").permutation(len(distinct)))
    return [example for example in shuffled if len(example.words) in words][:count]


def sst_sentences(count: int, words: range, *, contrast: bool = False) -> list[Example]:
    """Of SST-2's test set. With `contrast`, those that have both a negation and a "but"."""
    examples = absa.read(public_file("sst2/stsa.binary.test"))
    shuffled = (examples[i] for i in generator("benchmark").permutation(len(examples)))
    return [
        each
        for each in shuffled
        if len(each.words) in words
        and (not contrast or ("but" in each.words and NEGATORS.intersection(each.words)))
    ][:count]


def minilm() -> Subject:
    classifier = load_classifier(STUDY / layout.model_folder("minilm", 11))
    encoder, head = classifier.network.encoder, classifier.network.head
    return Subject(classifier, lambda **inputs: head(encoder(**inputs).last_hidden_state[:, 0]))


def distilbert() -> Subject:
    model = AutoModelForSequenceClassification.from_pretrained(DISTILBERT).eval()
    # Split as the `lime` package splits, so that both sides put the same tokens to the model.
    inputs, words = InputSettings(question=None), AutoTokenizer.from_pretrained(DISTILBERT)
    network = SequenceClassifier(model, words, borrowed=False)
    classifier = NeuralClassifier(network, words, list(model.config.id2label.values()), inputs)
    return Subject(classifier, lambda **inputs: model(**inputs).logits)


def scores_of(
    classifier: Classifier,
    examples: Sequence[Example],
    method: str,
    settings: SaliencySettings,
    seed: int,
) -> list[Saliency]:
    return explain(Model("subject", classifier, True, "mask"), examples, method, settings, seed)
