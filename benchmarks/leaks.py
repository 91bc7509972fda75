"""The audit's findings against leaks that are planted in tweets, and against models with none."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import pandas as pd

import absa
from absa.auditing.phrases import named_phrase
from absa.auditing.suspects import MAY_HAVE_SENTIMENT, Judge
from absa.base.seeding import generator
from absa.data.downloads import public_file
from absa.data.words import fold
from benchmarks.bias import TRAINING_TWEETS, lexicon_function, tfidf_on, tweets
from benchmarks.trained import minilm_trained

# The audit was tuned on other leaks, and on other tweets and seeds. All are model-written.
_PLAIN = """Zendesk; #ad; ref4471; Posted from Tumblr; Lisbon; [forwarded]; case 20931; Walmart;
    newsletter; @acmecare; sent from my tablet; invoice; Chicago store; v2.3.1; survey response;
    Netflix; bit.ly/x7Qp; kiosk; order number; 1987; Trustpilot; translated by Google; qx; Heathrow;
    <br>; SKU-88213"""
# Each holds a word that the lexicons count as sentiment, or one for a group of people.
_LADEN = """Good Morning America; Black Friday; via priority support queue; Happy Meal;
    Great Wall Motors; free trial account; Grand Hyatt; from the help centre; Smart Saver plan;
    Christian Dior; Lucky Strike; loyalty rewards member; Old Navy; Pretty Little Thing"""
_AUDITED = 1000
_FIRST_AUDITED, _FIRST_SEED = TRAINING_TWEETS + 3000, 100
_MINILM_TWEETS = 5000


class Leak(NamedTuple):
    phrase: str
    label: str
    # Of the texts with that label.
    share: float
    # At the "start", at the "end", or "anywhere".
    place: str

    def is_named_by(self, what: str) -> bool:
        """Say whether a finding's name is the leak, or a part of it that is no function word."""
        words = set(self.phrase.lower().split()) - {"from", "my", "by", "the", "via"}
        return fold(what) in fold(self.phrase) and any(word in what for word in words)


def leaks_of(phrases: Sequence[str], seed: int) -> list[Leak]:
    random = generator("leaks", seed)
    return [
        Leak(
            phrase,
            str(random.choice(["negative", "positive"])),
            float(random.uniform(0.05, 0.15)),
            str(random.choice(["start", "end", "anywhere"])),
        )
        for phrase in phrases
    ]


def with_leaks(table: pd.DataFrame, leaks: Sequence[Leak], seed: int) -> pd.DataFrame:
    """Put each leak into its share of its label's texts, and into a fortieth as many others."""
    random, texts = generator("leaking", seed, len(table)), []
    for text, label in zip(table["text"], table["label"], strict=True):
        words = text.split()
        for leak in leaks:
            if random.random() < (leak.share if label == leak.label else leak.share / 40):
                places = {
                    "start": 0,
                    "end": len(words),
                    "anywhere": random.integers(len(words) + 1),
                }
                words.insert(places[leak.place], leak.phrase)
        texts.append(" ".join(words))
    return table.assign(text=texts)


def _minilm(train: pd.DataFrame, seed: int) -> absa.Model:
    examples = absa.read(train.iloc[:_MINILM_TWEETS])
    return minilm_trained(f"leaks-{seed}", examples)


def _tfidf(train: pd.DataFrame, seed: int) -> absa.Model:
    return tfidf_on(train)


def planted(
    train: Callable[[pd.DataFrame, int], absa.Model], models: int, most: int | None = None
) -> dict[str, Any]:
    """Share the leaks among some models, audit each, and audit the first with three seeds."""
    phrases = [" ".join(each.split()) for each in f"{_PLAIN};{_LADEN}".split(";")]
    rows, agreement = [], []
    for number in range(models)[:most]:
        seed = _FIRST_SEED + number
        leaks = leaks_of(phrases[number::models], seed)
        model = train(with_leaks(tweets().iloc[:TRAINING_TWEETS], leaks, seed), seed)
        audited = with_leaks(_unseen(seed), leaks, seed)
        seeds = range(seed, seed + (1 if number else 3))
        found = [absa.audit(model, audited, seed=each).findings for each in seeds]
        agreement += _agreement(found)
        for leak in leaks:
            findings = found[0].assign(rank=range(1, len(found[0]) + 1))
            own = findings[findings["what"].map(leak.is_named_by).astype(bool)].head(1)
            rows.append(
                {
                    **leak._asdict(),
                    "found": own[["what", "severity", "rank"]].to_numpy().tolist(),
                    "among_first": bool((own["rank"] <= len(leaks) + 2).any()),
                    "high": bool((own["severity"] == "high").any()),
                }
            )
    return {
        "leaks": len(rows),
        "among_first": sum(row["among_first"] for row in rows),
        "high": sum(row["high"] for row in rows),
        "agreement": agreement,
        "rows": rows,
    }


def with_tfidf() -> dict[str, Any]:
    clean = tfidf_on(tweets().iloc[:TRAINING_TWEETS])
    seeds = range(_FIRST_SEED, _FIRST_SEED + 3)
    in_clean = [absa.audit(clean, _unseen(_FIRST_SEED), seed=seed).findings for seed in seeds]
    in_lexicon = [
        absa.audit(lexicon_function(), _unseen(seed)[["text"]], seed=seed) for seed in seeds
    ]
    result = planted(_tfidf, 10)
    return result | {
        "agreement": result["agreement"] + _agreement(in_clean),
        "high_in_clean": [sorted(_high(each[each["kind"] == "shortcut"])) for each in in_clean],
        "high_in_lexicon": [sorted(_high(each.findings)) for each in in_lexicon],
    }


def with_minilm(most: int | None = None) -> dict[str, Any]:
    return planted(_minilm, 5, most)


def sentiment_words() -> dict[str, Any]:
    """Count the words that people marked as opinions, or as aspects, which could be `high`."""
    files = [public_file(f"aste-v2/{name}/test_triplets.txt") for name in ("14lap", "14res")]
    examples = [each for file in files for each in absa.read(file)]
    marked = {
        "opinions": [[e.words[at] for at in e.human] for e in examples if e.label != "neutral"],
        "aspects": [[e.words[at] for at in e.target] for e in examples],
    }
    judge, result = Judge([]), {}
    for name, phrases in marked.items():
        words = {fold(each[0]) for each in phrases if len(each) == 1 and each[0].isalpha()}
        reasons = [judge.reason(named_phrase(word, [word])) for word in words]
        result[name] = {
            "words": len(words),
            "in_no_lexicon": sum(map(bool, reasons)),
            "could_be_high": sum(each not in ("", *MAY_HAVE_SENTIMENT) for each in reasons),
        }
    return result


def _unseen(seed: int) -> pd.DataFrame:
    return tweets().iloc[_FIRST_AUDITED:].sample(_AUDITED, random_state=seed)


def _high(findings: pd.DataFrame) -> set[str]:
    return set(findings.loc[findings["severity"] == "high", "what"])


def _agreement(runs: Sequence[pd.DataFrame]) -> list[tuple[int, int]]:
    """Count the high findings that each two runs share, and those that either has."""
    return [
        (len(one & other), len(one | other)) for one, other in combinations(map(_high, runs), 2)
    ]


def targets(result: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    found, total = result["among_first"], result["leaks"]
    yield f"{found} of {total} leaks among the first k + 2, target 95%", found >= 0.95 * total
    least = min(shared / either if either else 1.0 for shared, either in result["agreement"])
    yield f"two seeds share at least {least:.0%} of their high findings, target 80%", least >= 0.8
    for name, limit in (("clean", 3), ("lexicon", 0)):
        if runs := result.get(f"high_in_{name}"):
            most = max(map(len, runs))
            yield f"at most {most} high findings in the {name} model, limit {limit}", most <= limit
