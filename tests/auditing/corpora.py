"""Made-up reviews, and functions whose weights on their words are known."""

import numpy as np
import pandas as pd

import absa

FILLER = """the the we had a of in at to tea noon was table by window room door street chair lamp
    floor cup spoon plate menu bill corner wall"""


def reviews(count, seed=0, planted=(), share=0.15):
    """Each has one opinion. Each of `planted` is a word, or several that are put in in order."""
    random = np.random.default_rng(seed)
    texts = []
    for _ in range(count):
        words = list(random.choice(FILLER.split(), random.integers(6, 14)))
        words.insert(random.integers(len(words)), random.choice(["great", "awful", "not great"]))
        for each in planted:
            if random.random() < share:
                parts = [each] if isinstance(each, str) else each
                places = np.sort(random.integers(1, len(words) + 1, len(parts)))
                for place, part in reversed([*zip(places, parts, strict=True)]):
                    words.insert(place, part)
        texts.append(" ".join(words))
    return texts


def labelled(texts):
    is_negative = ["awful" in text or "not great" in text for text in texts]
    return pd.DataFrame({"text": texts, "label": np.where(is_negative, "negative", "positive")})


def weighing(extra=lambda words: 0, name="model", **weights):
    """A logistic function of the words, and of whatever `extra` makes of them."""
    weights = {"great": 2, "awful": -2} | weights

    def classify(texts):
        odds = []
        for text in texts:
            words = tuple(text.lower().split())
            negated = -4 * text.lower().count("not great")
            odds.append(sum(weights.get(word, 0) for word in words) + negated + extra(words))
        positive = 1 / (1 + np.exp(-np.array(odds, dtype=float)))
        return np.stack([1 - positive, positive], axis=1)

    return absa.load(classify, labels=["negative", "positive"], name=name)


def rows(frame, *columns):
    return set(map(tuple, frame[list(columns)].to_numpy().tolist()))
