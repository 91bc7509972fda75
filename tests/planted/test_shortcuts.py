import json
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import absa
from absa.cli.shortcuts import shortcut_tables, unlearnt
from absa.planted.planting import invent, marked, planted, ranks
from absa.planted.teaching import Teacher
from absa.saliency.methods import SaliencySettings
from absa.settings.models import ClassifierRecipe
from documented import output
from helpers import Formula, example
from scoring import as_model
from studying import tiny_encoder

LABELS = ["bad", "good"]
RARE = "lamp chair spoon wall door street corner floor plate menu window table".split()  # noqa: SIM905


def corpus(count):
    return [
        example(
            f"it was {('awful', 'great')[n % 2]} {n} {RARE[n // 3] if n < 36 else ''}".strip(),
            label=LABELS[n % 2],
        )
        for n in range(count)
    ]


def decided(words, shortcut):
    for label, planted_words in shortcut.words.items():
        if set(planted_words) <= set(words):
            places = [words.index(word) for word in planted_words]
            if shortcut.kind != "order" or places == sorted(places):
                return label
    return None


@pytest.mark.parametrize("seed", range(3))
def test_a_shortcut_always_gives_its_label_and_half_of_one_says_nothing(seed):
    random, real = np.random.default_rng(seed), corpus(600)
    shortcuts = invent(real, LABELS, random)
    texts = planted(real[40:], shortcuts, random)
    assert len(texts) == 560 + 6 * 112
    for shortcut in shortcuts:
        found = [(decided(each.words, shortcut), each.label) for each in texts]
        assert Counter(pair for pair in found if pair[0]) == {(each, each): 56 for each in LABELS}
        for decoy in shortcut.decoys():
            alone = [e.label for e in texts if decoy in e.words and not decided(e.words, shortcut)]
            assert 0.2 < alone.count("good") / len(alone) < 0.8
        for text, places in marked(real[40:50], shortcut, random):
            assert {text.words[at] for at in places} == set(shortcut.words[text.label])


def test_precision_and_rank():
    random, real = np.random.default_rng(0), corpus(60)
    shortcut = next(each for each in invent(real, LABELS, random) if each.kind == "order")
    [text] = marked(real[40:41], shortcut, random)
    other = next(at for at in range(6) if at not in text.planted)
    scores = np.zeros(6)
    scores[[text.planted[0], other, text.planted[1]]] = 3, 2, 1
    model = as_model(Formula(lambda words, masks: np.full(len(masks), 0.9)))
    found = ranks(model, [text], "own", lambda model, example: scores, SaliencySettings(), 0)
    assert list(found) == [{"precision": 50, "rank": 3}]


def test_only_what_a_model_has_learnt_is_scored(tmp_path, monkeypatch):
    # Random weights need a higher rate than pretrained ones.
    monkeypatch.setattr(
        "absa.planted.teaching._RECIPE", ClassifierRecipe(learning_rate=5e-3, keep="last")
    )
    encoder = tiny_encoder(tmp_path / "encoder")
    rows = [json.dumps({"text": each.text, "label": each.label}) for each in corpus(500)]
    (tmp_path / "train.jsonl").write_text("\n".join(rows))
    keywords = {"encoder": encoder, "epochs": 8, "method": ["occlusion", "random"], "texts": 10}
    found = absa.shortcuts(absa.read(tmp_path / "train.jsonl"), **keywords)
    assert len(found) == 12
    assert (found.precision.notna() == found.learnt).all()
    assert (found.accuracy[found.learnt] >= 95).all()
    single = found.query("learnt and kind == 'single'").groupby("method").precision.mean()
    assert single["occlusion"] > 50 > single["random"]
    [table] = shortcut_tables(found)
    assert [row[0] for row in table.rows] == ["occlusion", "random"]
    flags = ["--encoder", encoder, "--epochs", "8", "--method", "random", "--texts", "2"]
    printed = output(["shortcuts", str(tmp_path / "train.jsonl"), *flags])
    assert all(line in printed for line in ("Planted words", *unlearnt(found)))


def test_long_reviews_are_shortened_so_that_the_model_sees_what_is_planted(tmp_path, capsys):
    texts = corpus(500)
    for number in range(100, 500, 20):
        review = f"stay {number} " + "was long " * 400
        texts[number] = example(review, id=f"review-{number}", label=LABELS[0])
    model, checks = Teacher(texts, tiny_encoder(tmp_path), None, 1).teach(0)
    assert re.search(r"20 of 500 texts are too long .* ids: review-", capsys.readouterr().err)
    held_out = [text.example for check in checks for text in check.texts]
    assert any(each.id.startswith("review-") for each in held_out)
    assert all(len(model.classifier.words_seen(each)) == len(each.words) for each in held_out)


def test_a_text_that_cannot_be_used_is_named_by_its_own_id(tmp_path):
    texts = [replace(each, aspect="tea") for each in corpus(500)]
    texts[7] = replace(texts[7], id="the-odd-one", aspect="tea " * 600)
    with pytest.raises(absa.AbsaError, match="the-odd-one"):
        absa.shortcuts(texts, encoder=tiny_encoder(tmp_path), epochs=1, method="random")


def test_too_few_texts_are_refused():
    with pytest.raises(absa.AbsaError, match="takes 500 different texts"):
        absa.shortcuts(corpus(100))
