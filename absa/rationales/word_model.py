"""A small model predicts which words people mark, only to say how far down a ranking to go."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from absa.base.errors import AbsaError
from absa.data.words import by_text, text_key
from absa.rationales.ranking import Ranked
from absa.records import Example, Floats

# The rate of a word that no training sentence has. It counts as one more sentence for the others.
_USUAL_RATE = 0.18
# A sentence of this length has the weight 1. The weighted F counts a short one's words for more.
_USUAL_LENGTH = 15

_Features = dict[str, float]


@dataclass(frozen=True)
class WordModel:
    """This is a logistic regression. As in the weighted F, it ignores function words."""

    weights: Mapping[str, float]
    # For each word in lower case: the share of the sentences with it in which people marked it.
    rates: Mapping[str, float]
    function_words: tuple[str, ...]

    def chances(self, ranked: Ranked) -> Floats:
        """Return each word's chance of being marked, best first. A function word has NaN."""
        odds = np.full(len(ranked), np.nan)
        for place, features in _features(ranked, self.rates, set(self.function_words)).items():
            odds[place] = sum(self.weights.get(name, 0) * x for name, x in features.items())
        chances: Floats = (1 + np.tanh(odds / 2)) / 2
        return chances


def best_size(chances: Floats, cut: float) -> int:
    """Return the number of best words whose chances exceed the cut by the most in sum.

    With the cut at half the F that can be reached, this maximises the expected pooled F.
    """
    return int(np.nancumsum(chances - cut).argmax()) + 1


def fit_word_model(
    explained: Sequence[Ranked], marked: Sequence[Example], function_words: Collection[str]
) -> WordModel:
    """Fit the model to the human rationales of the explained examples.

    `marked` has those examples and any others with a rationale. It gives the words' rates, which
    need no scores.
    """
    # Imported here because it takes a second, and applying a model does not need it.
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    sentences = by_text(marked)
    seen, chosen = _tallies(sentences.values())
    rows, answers, importance = [], [], []
    for ranked in explained:
        # Without its own sentence, as the rates will be for a new text.
        own_seen, own_chosen = _tallies([sentences[text_key(ranked.example.text)]])
        rates = {word: _rate(chosen[word] - own_chosen[word], seen[word] - 1) for word in own_seen}
        for place, features in _features(ranked, rates, function_words).items():
            rows.append(features)
            answers.append(ranked.order[place] in ranked.example.human)
            importance.append(_USUAL_LENGTH / len(ranked.example.words))
    if len(set(answers)) < 2:
        raise AbsaError(
            "a fitted selector needs training rationales that mark some content words and not "
            "others. Give it more examples, or use another kind."
        )
    columns, regression = DictVectorizer(), LogisticRegression(fit_intercept=False, max_iter=2000)
    weights = regression.fit(columns.fit_transform(rows), answers, importance).coef_[0].round(4)
    return WordModel(
        dict(zip(columns.feature_names_, weights.tolist(), strict=True)),
        {word: _rate(chosen[word], seen[word]) for word in sorted(seen)},
        tuple(sorted(function_words)),
    )


def _tallies(sentences: Collection[Sequence[Example]]) -> tuple[Counter[str], Counter[str]]:
    """Count the sentences that each word occurs in, and those in which it is marked."""
    seen: Counter[str] = Counter()
    chosen: Counter[str] = Counter()
    for opinions in sentences:
        seen.update({word.lower() for each in opinions for word in each.words})
        chosen.update({each.words[word].lower() for each in opinions for word in each.human})
    return seen, chosen


def _rate(chosen: int, seen: int) -> float:
    return round((chosen + _USUAL_RATE) / (seen + 1), 6)


def _features(
    ranked: Ranked, rates: Mapping[str, float], skipped: Collection[str]
) -> dict[int, _Features]:
    """Return the features of each content word, by its place in the ranking."""
    shares, words = ranked.shares, [word.lower() for word in ranked.example.words]
    content = {i: place for place, i in enumerate(ranked.order) if words[i] not in skipped}
    rate = {word: rates.get(words[word], _USUAL_RATE) for word in content}
    promise = {word: rate[word] * (max(shares[word], 0) + 0.1) for word in content}
    first, beside = next(iter(content), 0), np.pad(shares, 1)
    all_shares = np.abs(shares).sum() or 1
    all_rates, all_promise = sum(rate.values()), sum(promise.values())
    found, best_above = {}, 0.0
    for number, (word, place) in enumerate(content.items()):
        found[place] = {
            "bias": 1.0,
            "length": math.log(len(ranked)) / 3,
            # What the method says of the word.
            "share": shares[word],
            "root of share": math.sqrt(max(shares[word], 0)),
            "share of the first": shares[first],
            "share of all": shares[word] / all_shares,
            "against": float(ranked.saliency.scores[word - ranked.saliency.first_seen] < 0),
            "neighbour's share": max(beside[word], beside[word + 2]),
            f"place {min(number, 4)}": 1.0,
            f"from the first {max(-3, min(word - first, 3))}": 1.0,
            # What people did with it before.
            "log-odds of rate": math.log(rate[word] / (1 - rate[word])) / 2,
            "rate among all": rate[word] / all_rates,
            "best rate above": best_above,
            "promise among all": promise[word] / all_promise,
            "neighbour's promise": max(promise.get(word - 1, 0), promise.get(word + 1, 0)),
            f"ending {words[word][-3:]}": 0.5,
            f"after {words[word - 1] if word else ''}": 0.5,
            f"before {words[word + 1] if word + 1 < len(words) else ''}": 0.5,
        }
        best_above = max(best_above, rate[word])
    return found
