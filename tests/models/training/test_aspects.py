"""Training that heeds the aspect, and the aspects that a trained model knows."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import absa
from absa.models.classifier import keep_all
from absa.models.loading.folder import save_classifier
from absa.models.loading.pretrained import Pretrained, resolve
from absa.models.tokens.table import ASPECT_SEGMENT
from absa.models.training import finetuning
from absa.models.training.finetuning import finetune, label_weights, untrained
from absa.models.training.joining import Joiner, joined, run_on
from absa.settings.models import TransformerSettings
from helpers import LABELS, MINILM, example, saved_classifier

TEA = example("the tea was great , rather tea", aspect="tea", target=(1,), label="positive")
TRAIN = [
    replace(example(text, aspect=aspect, label=label), id=text)
    for text, aspect, label in [
        ("great tea", "tea", "positive"),
        ("awful table", "table", "negative"),
        ("great window", "window", "positive"),
        ("we had tea at noon today", "tea", "neutral"),
        ("the table by the window was awful", "table", "negative"),
    ]
]


@pytest.fixture
def source(tmp_path):
    saved_classifier(tmp_path / "encoder")
    return Pretrained(tmp_path / "encoder")


def marking(source, **keys):
    return TransformerSettings(encoder=str(source.name), head={"pooling": "aspect"}, **keys)


def marked_tokens(classifier, opinion, mask=None, removal="mask"):
    mask = keep_all(opinion) if mask is None else mask
    rows = classifier.example_tokenizer.tokenize(opinion).rows(mask[None], removal)
    return classifier.tokenizer.decode(rows.ids[rows.segments == ASPECT_SEGMENT]).split()


@pytest.mark.parametrize("question_first", [True, False])
def test_the_question_and_the_mention_are_marked(source, question_first):
    settings = marking(source, input={"question_first": question_first})
    classifier = untrained(source, settings, LABELS, TRAIN)
    assert marked_tokens(classifier, TEA) == ["tea"] * 2
    assert marked_tokens(classifier, replace(TEA, target=())) == ["tea"] * 3
    assert marked_tokens(classifier, replace(TEA, aspect=None)) == []
    hidden = np.arange(len(TEA.words)) != 1
    assert sorted(marked_tokens(classifier, TEA, hidden)) == ["[MASK]", "tea"]
    assert marked_tokens(classifier, TEA, hidden, "delete") == ["tea"]
    # A category's target is an annotation, which no raw text has.
    assert marked_tokens(classifier, replace(TEA, aspect="table")) == ["table"]


def test_two_mentions_of_an_aspect_get_their_own_answers(source, tmp_path):
    settings = marking(source)
    save_classifier(untrained(source, settings, LABELS, TRAIN), settings, tmp_path / "model")
    both = [TEA, replace(TEA, target=(6,))]
    first, second = absa.explain(tmp_path / "model", both, method="occlusion")
    assert first.probabilities != second.probabilities
    once = example("great tea", aspect="tea")
    assert once.content == replace(once, target=(1,)).content


def test_a_neighbour_is_short_about_another_aspect_and_mostly_of_another_label(source):
    tokenizer = untrained(source, marking(source), LABELS, TRAIN).example_tokenizer
    joiner = Joiner(TRAIN, 0.5, tokenizer)
    torch.manual_seed(0)
    drawn = [parts for _ in range(400) if (parts := joiner.draw(TEA))]
    neighbours = [part.text for parts in drawn for part in parts if part is not TEA]
    assert 170 < len(drawn) < 230
    assert set(neighbours) == {"awful table", "great window"}
    assert 0.05 < neighbours.count("great window") / len(drawn) < 0.2
    for parts in drawn:
        whole = joined(parts, TEA)
        assert [whole.text[a:b] for a, b in whole.offsets] == list(whole.words)
        assert whole.words[whole.mention[0] - 1 : whole.mention[0] + 2] == ("the", "tea", "was")
    assert {parts[0] is TEA for parts in drawn} == {True, False}
    assert not any(joiner.draw(replace(TEA, aspect=None)) for _ in range(20))


def test_a_joined_sentence_is_masked_by_the_same_condition(source, monkeypatch):
    shown = []

    def record(network, rows_of, targets, *_):
        shown.extend(rows_of(item) for item in range(len(targets)))

    monkeypatch.setattr(finetuning, "fit", record)
    masks = {each.id: ~np.isin(each.words, ["great", "awful"]) for each in TRAIN}
    settings = marking(source, training={"join": 1})
    classifier, _ = finetune(source, settings, LABELS, TRAIN, [], 0, masks)
    texts = [classifier.tokenizer.decode(rows.ids[0]) for rows in shown]
    assert [text.count("[MASK]") for text in texts] == [2, 2, 2, 1, 2]
    assert not any("great" in text or "awful" in text for text in texts)


def test_another_attribute_of_the_same_entity_is_another_aspect(source):
    names = ["FOOD#QUALITY", "FOOD#PRICES", "FOOD#QUALITY"]
    train = [replace(each, aspect=name) for each, name in zip(TRAIN, names, strict=False)]
    joiner = Joiner(train, 1, untrained(source, marking(source), LABELS, train).example_tokenizer)
    torch.manual_seed(0)
    drawn = {part.aspect for _ in range(20) for part in joiner.draw(train[0]) if part != train[0]}
    assert drawn == {"FOOD#PRICES"}


@pytest.mark.parametrize(
    ("first", "text"), [("Great tea!", "Great tea, awful table"), ("Tea?", "Tea? awful table")]
)
def test_sentences_run_on_at_a_comma(first, text):
    parts = [example(first), TRAIN[1]]
    whole = run_on(joined(parts, parts[1]), parts[0])
    assert whole.text == text
    assert [whole.text[a:b] for a, b in whole.offsets] == list(whole.words)


def attending(source, **training):
    head = {"pooling": "attention", "dropout": [0]}
    return TransformerSettings(encoder=str(source.name), head=head, training=training)


@pytest.mark.parametrize("removal", ["mask", "delete"])
def test_each_token_is_taught_the_label_of_its_own_sentence(source, monkeypatch, removal):
    items = []
    monkeypatch.setattr(finetuning, "train_network", lambda *_: None)
    monkeypatch.setattr(finetuning, "guided_loss", lambda _, item_of, *__: items.append(item_of(0)))
    train = [TRAIN[0], TRAIN[1]]
    masks = {each.id: np.array([each is TRAIN[0], True]) for each in train}
    classifier, _ = finetune(
        source, attending(source, join=1), LABELS, train, [], 0, masks, removal
    )
    [(rows, labels, own)] = items

    def tokens(chosen):
        return classifier.tokenizer.decode(rows.ids[0][chosen])

    assert tokens(own) == tokens(labels == LABELS.index("positive")) == "great tea"
    hidden = "[MASK] " if removal == "mask" else ""
    assert tokens(labels == LABELS.index("negative")) == f"{hidden}table"


def test_an_attending_head_learns_from_lone_opinions_to_answer_for_a_category(tmp_path):
    things = {"drinks": "tea", "service": "waiter", "ambience": "music"}
    opinions = {"positive": "great", "negative": "awful"}
    lone = [
        example(f"{word} {thing} .", aspect=name, label=label)
        for name, thing in things.items()
        for label, word in opinions.items()
    ]
    train = [replace(each, id=str(number)) for number, each in enumerate(lone * 40)]
    recipe = {"join": 0.8, "epochs": 6, "batch_size": 16, "learning_rate": 1e-3}
    settings = TransformerSettings(
        encoder=MINILM,
        layers=1,
        head={"pooling": "attention"},
        training=recipe | {"freeze_word_embeddings": True},
    )
    classifier, _ = finetune(resolve(MINILM), settings, LABELS, train, [], 0)
    save_classifier(classifier, settings, tmp_path / "model")
    texts = ["great tea , awful waiter ."] * 2 + ["great waiter , awful tea ."] * 2
    aspects = ["drinks", "service"] * 2
    found = absa.explain(tmp_path / "model", texts, aspect=aspects, method="attention")
    assert [each.label for each in found] == ["positive", "negative", "negative", "positive"]
    assert [each.words[np.argmax(each.scores)] for each in found] == ["tea", "waiter"] * 2


def test_rare_labels_weigh_more_and_the_mean_weight_stays():
    targets = np.array([0] * 16 + [1] * 4)
    weights = label_weights(targets, 3, 0.5)
    assert weights[1] == pytest.approx(2 * weights[0])
    assert weights[targets].mean() == pytest.approx(1)


def test_a_model_of_categories_refuses_others_with_its_list(source, tmp_path):
    names = ["FOOD#QUALITY", "SERVICE#GENERAL", "FOOD#QUALITY"]
    train = [replace(each, aspect=name) for each, name in zip(TRAIN, names, strict=False)]
    settings = marking(source)
    save_classifier(untrained(source, settings, LABELS, train), settings, tmp_path / "model")
    model = absa.load(tmp_path / "model")
    for unknown in ("BANANA#XYZ", "service", "FOOD#XYZ"):
        with pytest.raises(absa.AbsaError, match=f"'{unknown}'.*FOOD#QUALITY, SERVICE#GENERAL"):
            absa.explain(model, "great tea", aspect=unknown)
    known = ["FOOD#QUALITY", "food#quality", "FOOD#GENERAL"]
    found = absa.explain(model, ["great tea"] * 3, aspect=known, method="occlusion")
    assert found[0].probabilities == found[1].probabilities
    assert untrained(source, settings, LABELS, TRAIN).categories == ()
