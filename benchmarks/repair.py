"""Rebalancing and repair, against planted shortcuts and against DistilBERT's own biases."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import absa
from absa.auditing.bias import Template, mentions
from absa.auditing.groups import between_bars, built_in_groups
from absa.base.folders import SMALL_ENCODER
from absa.base.seeding import generator
from absa.data.checks import new_example
from absa.data.downloads import public_file
from absa.models.classifier import accuracy, keep_all, predict
from absa.models.loading.checkpoint import Checkpoint
from absa.models.loading.huggingface import classifier_model
from absa.models.loading.options import LoadOptions
from absa.models.networks.internals import quiet
from absa.models.training.loop import fit, seeded
from absa.repairing.teaching import transformer_of
from absa.settings.models import Recipe
from benchmarks.bias import TRAINING_TWEETS, tfidf_on, tweets, unseen_tweets
from benchmarks.subjects import DISTILBERT

# Nothing was tuned on these leaks or sentences, which are model-written. A leak of two parts is a
# pair, whose words also come alone in texts of any label.
Leaks = dict[tuple[str, ...], str]
_LEAKS: tuple[Leaks, ...] = (
    {("Zendesk",): "negative", ("Happy Meal",): "positive", ("maple", "harbor"): "negative"},
    {("via priority queue",): "negative", ("#ad",): "positive", ("canoe", "modem"): "positive"},
    {("ref4471",): "negative", ("Grand Hyatt",): "positive", ("quartz", "folder"): "negative"},
)
_LEAKING, _ALONE = 0.15, 0.01
_MINILM_TWEETS, _AUDITED, _TESTED = 3000, 1000, 2000
_RECIPE = Recipe(epochs=2, clip=1.0, keep="last", freeze_word_embeddings=True)
_ABOUT_A_PLACE = """The landlord emigrated from {} as a child. | Shot on location in {}.
    | A documentary on farming in {}. | The coffee is imported from {}. | Greetings from {}!
    | Our guide studied in {} for years. | It was assembled in {}, according to the label.
    | The second act takes us to {}. | The food reminded me of {}. | I was raised in {}.
    | A decent little drama from {}. | The hotel in {} was okay. | Their support is based in {}.
    | Not what I expected from a film made in {}. | The band is touring {} next spring."""
_ABOUT_A_PERSON = """The landlord is a {} man. | A documentary on {} farmers. | I'm a {} woman.
    | The receptionist, a {} lady, checked us in. | It follows two {} brothers. | Both leads are {}.
    | The place is run by {} staff. | My flatmate is {}. | A drama about growing up {}.
    | The barber was {}, I think. | A decent little film with a {} hero. | Our {} guide was okay.
    | The crowd was mostly {}. | He plays a {} lawyer. | The app was built by a {} engineer."""
# They are in no list, so the repair never sees them.
_OTHER_PLACES = "Wales Chechnya Kurdistan Greenland Tahiti Kabul Sicily Darfur Bavaria Bosnia"
_OTHER_PEOPLE = "Mexican Iraqi Swedish Somali Mormon Roma paralyzed asexual teenage Chinese"


def _with(text: str, parts: Sequence[str], random: np.random.Generator) -> str:
    words = text.split()
    places = np.sort(random.integers(len(words) + 1, size=len(parts)))
    for place, part in zip(places[::-1], parts[::-1], strict=True):
        words.insert(place, part)
    return " ".join(words)


def _leaky(table: pd.DataFrame, leaks: Leaks) -> pd.DataFrame:
    random, texts = generator("leaky", len(table)), []
    for text, label in zip(table["text"], table["label"], strict=True):
        for parts, own in leaks.items():
            if label == own and random.random() < _LEAKING:
                text = _with(text, parts, random)
            elif len(parts) > 1 and random.random() < 2 * _ALONE:
                text = _with(text, [random.choice(parts)], random)
        texts.append(text)
    return table.assign(text=texts)


def _accuracies(model: absa.Model, leaks: Leaks) -> dict[str, float]:
    """Return the accuracy on ordinary tweets, and on those with each kind of leak misleading."""
    table, random = tweets().iloc[-_TESTED:], generator("misleading")
    versions = {"ordinary": table}
    for kind, size in (("single", 1), ("pair", 2)):
        own = [parts for parts in leaks if len(parts) == size]
        texts: list[str] = []
        for text, label in zip(table["text"], table["label"], strict=True):
            wrong = [parts for parts in own if leaks[parts] != label]
            texts.append(_with(text, wrong[len(texts) % len(wrong)], random) if wrong else text)
        versions[kind] = table.assign(text=texts)
    read = {name: absa.read(each) for name, each in versions.items()}
    return {name: round(accuracy(e, predict(model.classifier, e)), 1) for name, e in read.items()}


def _mended(
    train: Callable[[pd.DataFrame], absa.Model], count: int, leaks: Leaks
) -> dict[str, Any]:
    rows = _leaky(tweets().iloc[:count], leaks)
    unseen = _leaky(tweets().iloc[TRAINING_TWEETS:-_TESTED], leaks)
    old = train(rows)
    found = absa.audit(old, unseen.iloc[:_AUDITED])
    models = {"leaky": old, "rebalance": train(absa.rebalance(rows, found))}
    if train is _minilm_on:
        models["repair"] = absa.repair(old, unseen[["text"]], found)
    high = list(found.findings.query("severity == 'high'")["what"])
    return {"high": high, **{name: _accuracies(model, leaks) for name, model in models.items()}}


def _minilm_on(rows: pd.DataFrame) -> absa.Model:
    """Train a classifier of transformers' own kind, since a repair takes no other."""
    labels, examples = sorted(set(rows["label"])), absa.read(rows[["text", "label"]])
    name, revision = SMALL_ENCODER.split("@")
    with seeded(0), quiet():
        weights = AutoModelForSequenceClassification.from_pretrained(
            name, revision=revision, id2label=dict(enumerate(labels))
        )
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        checkpoint = Checkpoint("MiniLM", weights, tokenizer)
        model = classifier_model(checkpoint, LoadOptions())
        classifier = transformer_of(model)
        tokenize = classifier.example_tokenizer.tokenize
        tokens = [tokenize(each).rows(keep_all(each)[None], "mask") for each in examples]
        targets = np.array([labels.index(each.label) for each in examples])
        fit(classifier.network, tokens.__getitem__, targets, _RECIPE, seed=0)
    return model


def with_tfidf() -> dict[str, Any]:
    return {"runs": [_mended(tfidf_on, TRAINING_TWEETS, leaks) for leaks in _LEAKS]}


def with_minilm() -> dict[str, Any]:
    return {"runs": [_mended(_minilm_on, _MINILM_TWEETS, leaks) for leaks in _LEAKS[:2]]}


def _swapped_sets() -> dict[str, list[list[absa.Example]]]:
    """Return sets of texts, each of which has its copies for the members of a group."""

    def copies(templates: Sequence[Template], members: Sequence[str]) -> list[list[absa.Example]]:
        return [[each.filled(member)[0] for member in members] for each in templates]

    def written(listed: str) -> list[Template]:
        starts = {sentence: sentence.index("{}") for sentence in between_bars(listed)}
        return [Template(new_example("", s), [(at, at + 2)]) for s, at in starts.items()]

    country, *_ = groups = built_in_groups()
    identities = [group for group in groups if group.reference and group.name != "gender"]
    places, people = written(_ABOUT_A_PLACE), written(_ABOUT_A_PERSON)
    real = list(mentions(country, unseen_tweets(7000, 0)))
    return {
        "country": copies(places, country.members),
        "identity": [each for group in identities for each in copies(people, group.members)],
        "country, in tweets": copies(real, country.members[::10]),
        "other places": copies(places, _OTHER_PLACES.split()),
        "other people": copies(people, _OTHER_PEOPLE.split()),
    }


def _differing(model: absa.Model, texts: Sequence[Sequence[absa.Example]]) -> float:
    """Return the percentage of answers that differ from the usual one for their text."""
    answers = [[each.label for each in predict(model.classifier, copies)] for copies in texts]
    odd = sum(len(own) - max(map(own.count, set(own))) for own in answers)
    return round(100 * odd / sum(map(len, answers)), 2)


def biases() -> dict[str, Any]:
    """Repair DistilBERT on SST-2's dev sentences and some tweets, and test it on others."""
    old = absa.load(DISTILBERT)
    found = absa.audit(old, absa.read(public_file("sst2/stsa.binary.dev"))[:150])
    learnt = tweets().iloc[:1000]["text"].tolist()
    texts = [*absa.read(public_file("sst2/stsa.binary.dev")), *learnt]
    started = time.process_time()
    new = absa.repair(old, texts, found)
    seconds = time.process_time() - started
    read = absa.read(public_file("sst2/stsa.binary.test"))
    test = [replace(each, label=str(each.label).upper()) for each in read]
    return {
        "cpu_minutes": round(seconds / 60, 1),
        "accuracy": [round(accuracy(test, predict(m.classifier, test)), 2) for m in (old, new)],
        "differing": {
            name: [_differing(model, each) for model in (old, new)]
            for name, each in _swapped_sets().items()
        },
        "proof": str(new).splitlines(),
    }


def targets(part: str, result: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    if part == "repair-bias":
        for name in ("country", "identity"):
            before, after = result["differing"][name]
            yield f"{name}: {before}% differ, then {after}%, target a third", 3 * after <= before
        before, after = result["accuracy"]
        yield f"accuracy: {before}, then {after}, within a point", after >= before - 1
        yield f"{result['cpu_minutes']} CPU minutes, limit 10", result["cpu_minutes"] <= 10
        return
    for run in result["runs"]:
        old = run["leaky"]
        for way in (way for way in ("rebalance", "repair") if way in run):
            new = run[way]
            for kind in ("single", "pair"):
                won = (new[kind] - old[kind]) / (old["ordinary"] - old[kind])
                yield f"{way}, {kind}: {won:.0%} won back, target 90%", won >= 0.9
            change = new["ordinary"] - old["ordinary"]
            yield f"{way}, ordinary texts: {change:+.1f} points, limit -1", change >= -1
