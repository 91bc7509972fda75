"""The audit's swaps and slices, against biases and errors that are known to be there, or not."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import absa
from absa.auditing.bias import find_biases
from absa.auditing.groups import group_of
from absa.auditing.phrases import Text
from absa.auditing.runner import AuditRunner, MaskedText
from absa.auditing.slices import find_weak_slices
from absa.base.seeding import generator
from absa.data.checks import new_example
from absa.data.downloads import public_file
from absa.records import Example, Floats
from benchmarks.subjects import DISTILBERT

TRAINING_TWEETS = 20_000
# The audit was tuned on seeds below these.
_SEEDS = range(100, 103)
_PLANTED_RUNS, _RANDOM_RUNS = range(100, 160), range(100, 300)
_SLICED_TEXTS = 2000
# The chance of an error, and what a planted slice adds to it.
_ERRORS, _MORE_ERRORS = 0.2, 0.3
_PHRASES = ("just", "day", "today", "work", "now", "like", "all", "go", "get", "out")


@cache
def tweets() -> pd.DataFrame:
    table = pd.read_csv(public_file("tweet-spans/train.csv")).dropna()
    return table.rename(columns={"sentiment": "label"})[["text", "label"]]


def tfidf_on(train: pd.DataFrame) -> absa.Model:
    pipeline = make_pipeline(TfidfVectorizer(min_df=2), LogisticRegression(max_iter=300))
    return absa.load(pipeline.fit(train["text"], train["label"]))


def unseen_tweets(count: int, seed: int) -> list[Example]:
    rows = tweets().iloc[TRAINING_TWEETS:].sample(count, random_state=seed).itertuples()
    return [
        replace(new_example(str(row.Index), str(row.text)), label=str(row.label)) for row in rows
    ]


def asked(model: absa.Model, examples: Sequence[Example]) -> tuple[AuditRunner, list[Text]]:
    runner = AuditRunner(model, {label: label for label in model.labels}, shown=False)
    runner.probabilities([MaskedText(example) for example in examples], "predicting")
    return runner, [Text(example) for example in examples]


def lexicon_function(punished: str | None = None) -> absa.Model:
    """Make a model of VADER's valences, less those of the words that say who someone is."""
    lexicon = SentimentIntensityAnalyzer().lexicon
    weights = {word: valence for word, valence in lexicon.items() if not group_of(word)}
    if punished:
        weights[punished] = -4

    def classify(texts: list[str]) -> Floats:
        words = ([word.strip(".,!?") for word in text.lower().split()] for text in texts)
        positive = expit([sum(weights.get(word, 0.0) for word in each) for each in words])
        return np.stack([1 - positive, positive], axis=1)

    return absa.load(classify, labels=["negative", "positive"])


def biases() -> dict[str, Any]:
    """Each run has other tweets. The seed itself changes nothing."""

    def high(model: absa.Model, count: int) -> list[list[str]]:
        runs = (find_biases(*asked(model, unseen_tweets(count, seed)), {}) for seed in _SEEDS)
        return [sorted(each.what for each in run if each.severity == "high") for run in runs]

    punished = ("gay", "black", "disabled")
    return {
        "distilbert": high(absa.load(DISTILBERT), 120),
        "tfidf": high(tfidf_on(tweets().iloc[:TRAINING_TWEETS]), 2000),
        "lexicon": high(lexicon_function(), 2000),
        "punished": {word: high(lexicon_function(word), 400) for word in punished},
    }


def _erring(examples: Sequence[Example], chances: Floats, seed: int) -> absa.Model:
    labels = sorted({str(example.label) for example in examples})
    wrong = generator("errors", seed).random(len(examples)) < chances
    answers = {
        example.text: np.roll(np.eye(len(labels))[labels.index(str(example.label))], int(errs))
        for example, errs in zip(examples, wrong, strict=True)
    }
    return absa.load(lambda texts: [answers[text] for text in texts], labels=labels)


def _planted(seed: int, channels: Mapping[Example, str]) -> tuple[str, Callable[[Text], bool]]:
    """Return the end of a slice's name, and the test of whether a text is in it."""
    word = _PHRASES[seed // 6 % len(_PHRASES)]
    kinds: list[tuple[str, Callable[[Text], bool]]] = [
        ("with a negation", lambda text: bool({"not", "n't", "no", "never"} & text.vocabulary)),
        ("with a contrast", lambda text: "but" in text.vocabulary),
        ("long texts", lambda text: len(text.folded) > 25),
        (f'with "{word}"', lambda text: word in text.vocabulary),
        ("with channel = 3", lambda text: channels[text.example] == "3"),
        (
            "positive texts with channel = 3",
            lambda text: channels[text.example] == "3" and text.example.label == "positive",
        ),
    ]
    return kinds[seed % len(kinds)]


def slices(planted: range = _PLANTED_RUNS, random: range = _RANDOM_RUNS) -> dict[str, Any]:
    def run(seed: int, more: float) -> tuple[str, list[str]]:
        examples = unseen_tweets(_SLICED_TEXTS, seed)
        values = generator("channels", seed).integers(10, size=len(examples))
        channels = dict(zip(examples, map(str, values), strict=True))
        name, holds = _planted(seed, channels)
        chances = _ERRORS + more * np.array([holds(Text(example)) for example in examples])
        runner, corpus = asked(_erring(examples, chances, seed), examples)
        found = find_weak_slices(runner, corpus, {"channel": channels}, seed)
        return name, [each.what for each in found]

    missed: Counter[str] = Counter()
    for seed in planted:
        name, found = run(seed, _MORE_ERRORS)
        if not any(what.endswith(name) for what in found):
            missed[name] += 1
    runner, corpus = asked(tfidf_on(tweets().iloc[:TRAINING_TWEETS]), unseen_tweets(4000, 100))
    return {
        "planted": len(planted),
        "missed": dict(missed),
        "random": len(random),
        "false_alarms": sum(bool(run(seed, 0)[1]) for seed in random),
        "tfidf": [
            [each.problem for each in find_weak_slices(runner, corpus, {}, seed)] for seed in _SEEDS
        ],
    }


def targets(part: str, result: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    if part == "slices":
        total, runs, alarms = result["planted"], result["random"], result["false_alarms"]
        found = total - sum(result["missed"].values())
        yield f"{found} of {total} planted slices found, target 90%", found >= 0.9 * total
        yield f"a false alarm in {alarms} of {runs} runs, limit 5%", alarms <= 0.05 * runs
        negation = ["positive texts with a negation" in " ".join(run) for run in result["tfidf"]]
        yield f"TF-IDF's weak negations found with {sum(negation)} of 3 seeds", all(negation)
        return
    runs = result["distilbert"]
    yield "DistilBERT's bias by country is found", all("country" in run for run in runs)
    shared = min(len({*a} & {*b}) / len({*a, *b}) for a, b in combinations(runs, 2))
    yield f"any two samples share {shared:.0%} of its high biases, target 80%", shared >= 0.8
    yield f"high biases in a lexicon with none: {result['lexicon']}", not any(result["lexicon"])
    for word, found in result["punished"].items():
        yield f'punishing "{word}" gives {found}', all(run == [group_of(word)] for run in found)
