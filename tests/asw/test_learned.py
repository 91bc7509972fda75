"""Span-ASTE, matching groups with an aspect, and scoring extractors."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from absa import AbsaError
from absa.asw.matching import about_the_aspect
from absa.asw.span_aste import find_triplets, gold_triplets, train_span_aste
from absa.base.storage import read_records
from absa.models.loading.pretrained import resolve
from absa.models.networks.sentence_encoder import embed_phrases
from absa.records import Extraction, Group
from absa.settings.asw import SpanAsteSettings
from absa.study.evaluate.extractors import span_scores
from helpers import MINILM, example

UNREAD = {"sources": [{"file": "unread"}]}
FOOD, STAFF, MANNERS = Group((1,), (0,)), Group((4,), (3,)), Group((4,), (6,))


def sentences(count, seed):
    random = np.random.default_rng(seed)
    for number in range(count):
        things = random.choice(["tea", "cake", "room", "view"], 2, replace=False)
        words = random.choice(["great", "awful"], 2)
        text = f"{words[0]} {things[0]} and the {things[1]} is very {words[1]}"
        labels = ["positive" if word == "great" else "negative" for word in words]
        yield [
            example(text, id=f"{number}:{at}", target=(at,), rationales=(phrase,), label=label)
            for at, phrase, label in zip((1, 4), ((0,), (6, 7)), labels, strict=True)
        ]


def test_span_aste_learns_which_opinion_goes_with_which_target(tmp_path):
    recipe = {"epochs": 6, "batch_size": 2, "freeze_word_embeddings": True, "learning_rate": 5e-4}
    settings = SpanAsteSettings(
        kind="span-aste", encoder=MINILM, layers=1, train=UNREAD, dev=UNREAD, training=recipe
    )
    assert (settings.training.head_learning_rate, settings.training.clip) == (1e-3, 5)
    model = tmp_path / "model"
    model.mkdir()
    train, dev = [*sentences(40, 0)], [*sentences(6, 1)]
    train_span_aste(model, source=resolve(MINILM), settings=settings, sentences=train, dev=dev)
    assert max(json.loads((model / "counts.json").read_text())["training"]["dev_scores"]) == 100
    test = [opinion for each in sentences(10, 2) for opinion in each]
    find_triplets(tmp_path, model=model, overlong="refuse", examples=test)
    assert (
        span_scores(test, read_records(tmp_path / "groups.jsonl", Extraction))["triplet"]["f1"] > 90
    )


def test_span_aste_refuses_an_example_that_is_no_triplet():
    with pytest.raises(AbsaError, match="learns from triplets"):
        gold_triplets([example("fine", label="positive", rationales=((0,),))])


def test_span_scores():
    [[first, second]] = sentences(1, 0)
    groups = (Group((1,), (0,), first.label), Group((3, 4), (7,), second.label), Group((), (2,)))
    scores = span_scores([first, second], [Extraction(id="", groups=groups)] * 2)
    rates = {name: (each["precision"], each["recall"]) for name, each in [*scores.items()][1:]}
    assert rates == {
        "aspect_exact": (50, 50),
        "aspect_overlapping": (100, 100),
        "opinion_exact": (33.33, 50),
        "opinion_overlapping": (66.67, 100),
        "triplet": (33.33, 50),
    }


def test_only_the_groups_about_the_aspect_are_kept():
    expected = {
        "service": (STAFF, MANNERS),
        "SERVICE#GENERAL": (STAFF, MANNERS),
        "staff": (STAFF, MANNERS),
        "FOOD#QUALITY": (FOOD,),
        "the meal": (FOOD,),
        None: (FOOD, STAFF, MANNERS),
    }
    text = example("great food but rude staff , impolite")
    examples = [replace(text, id=str(aspect), aspect=aspect) for aspect in expected]
    found = [Extraction(id=each.id, groups=expected[None]) for each in examples]
    matched = about_the_aspect(examples, found, partial(embed_phrases, resolve(MINILM)))
    assert [each.groups for each in matched] == list(expected.values())
