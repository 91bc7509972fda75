"""One model in several threads, and its copies in other processes."""

import copy
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import peft
import pytest
import torch
from models import small
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from transformers import AutoModelForCausalLM, pipeline

import absa
from absa.models.fingerprint import Digest
from absa.models.model import Model
from absa.models.tokens.tokenizer import ExampleTokenizer
from helpers import example, lexicon

LABELS = ["bad", "good"]
TEXTS = [*small.TEXTS, "a </s> b <mask>", "great tea " * 9]


@pytest.fixture
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("architecture", ["electra", "bert"])
def test_threads_get_the_results_of_one_thread(architecture, eager_switching):
    network = small.network(architecture).bfloat16().train()
    words = small.tokenizer(model_max_length=12)
    methods = ["integrated-gradients", "attention", "relevance", "occlusion"]
    work = [(f"{text} {number}", m) for number in range(2) for text in TEXTS for m in methods]

    def results(apply):
        shared = absa.load(network, tokenizer=words)

        def explain(number):
            model = shared if number % 3 else absa.load(network, tokenizer=words)
            text, method = work[number]
            [found] = absa.explain(model, text, method=method)
            return list(found.scores), found.probabilities, model.fingerprint

        return list(apply(explain, range(len(work))))

    def state():
        return torch.get_rng_state().tolist(), torch.backends.fp32_precision, network.dtype

    expected, before = results(map), state()
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_equal(results(pool.map), expected)
    assert state() == before
    assert all(each.training for each in network.modules())


def test_threads_cut_texts_alike(monkeypatch):
    def slowly(*given, encoded=ExampleTokenizer._encoded):
        time.sleep(0.002)
        return encoded(*given)

    monkeypatch.setattr(ExampleTokenizer, "_encoded", slowly)
    model = absa.load(small.network(), tokenizer=small.tokenizer(model_max_length=12))
    examples = [example("great tea " * 9 + str(number)) for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(model.classifier.words_seen, examples)) == {range(10)}


def as_a_study_has_it(_):
    own = small.own_classifier()
    return Model("own", own, True, "mask", digest=Digest(own.network, own.example_tokenizer))


def with_threshold(_):
    steps = CountVectorizer(), FixedThresholdClassifier(LogisticRegression(), threshold=0.7)
    return absa.load(make_pipeline(*steps).fit(["great tea", "awful soup"], [1, 0]))


def zero_shot(_):
    model = small.network(label2id={"entailment": 0, "other": 1})
    classify = pipeline("zero-shot-classification", model, tokenizer=small.tokenizer())
    return absa.load(classify, labels=LABELS)


SOURCES = {
    "folder": lambda folder: absa.load(small.saved(folder, small.network())),
    "decoder": lambda folder: absa.load(small.saved(folder, small.network("llama"))),
    "recording": lambda folder: absa.load(
        small.saved(folder, small.network("electra", output_hidden_states=True))
    ),
    "in memory": lambda _: absa.load(
        small.network("electra"), tokenizer=small.tokenizer(split_special_tokens=True)
    ),
    "adapter": lambda _: absa.load(
        peft.get_peft_model(small.network(), peft.LoraConfig(init_lora_weights=False)),
        tokenizer=small.tokenizer(),
    ),
    "prompted": lambda folder: absa.load(
        small.saved(folder, small.network("gpt2", AutoModelForCausalLM)),
        prompt="{text}:",
        labels=LABELS,
    ),
    "zero-shot": zero_shot,
    "study": as_a_study_has_it,
    "estimator": with_threshold,
    "function": lambda _: absa.load(lexicon, labels=LABELS),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_copy_gives_the_same_answers(source, tmp_path):
    model = SOURCES[source](tmp_path)
    method = "attention" if hasattr(model.classifier, "network") else "occlusion"
    [expected] = absa.explain(model, TEXTS[0], method=method)
    for other in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        # Weights that lie elsewhere in memory may be summed in another order.
        np.testing.assert_allclose(
            small.answers(other, TEXTS), small.answers(model, TEXTS), atol=1e-6
        )
        [found] = absa.explain(other, TEXTS[0], method=method)
        np.testing.assert_allclose(found.scores, expected.scores, atol=1e-6)
        assert (other.settings, other.fingerprint) == (model.settings, model.fingerprint)
