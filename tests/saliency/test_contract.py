"""What every method must do, on a real encoder that was taught that one word decides."""

import io
import re
from contextlib import redirect_stdout

import numpy as np
import pytest

from absa import AbsaError
from absa.cli.main import build_parser
from absa.models.classifier import accuracy, predict
from absa.models.loading.pretrained import resolve
from absa.models.training.finetuning import finetune
from absa.saliency.methods import METHODS, SaliencySettings, known_method
from absa.settings.models import ClassifierRecipe, TransformerSettings
from helpers import DECIDING, LABELS, MINILM, Formula, example, planted, tiny_classifier
from scoring import explain

SETTINGS = SaliencySettings(lime={"queries": 128}, kernel_shap={"queries": 128})
AWKWARD = ["Hm", "!!!", "so so so", "It wasn't [MASK] \u200b 好吃 👍", "unaffordable tea " * 6]


@pytest.fixture(scope="module")
def taught():
    recipe = ClassifierRecipe(
        epochs=3, batch_size=16, learning_rate=5e-4, freeze_word_embeddings=True
    )
    settings = TransformerSettings(encoder=MINILM, layers=1, training=recipe)
    classifier, _ = finetune(resolve(MINILM), settings, LABELS, planted(240, 0), planted(9, 1), 0)
    assert accuracy(planted(30, 2), predict(classifier, planted(30, 2))) == 100
    return classifier


@pytest.mark.parametrize("method", METHODS)
def test_the_command_and_the_schema_know_it(method):
    commands = build_parser()
    with pytest.raises(SystemExit), redirect_stdout(printed := io.StringIO()):
        commands.parse_args(["explain", "--help"])
    assert method in re.sub(r"-\n", "-", printed.getvalue().partition("Methods:")[2])
    assert known_method(f"{method}+asw")
    options = METHODS[method].options
    assert not options.model_fields or isinstance(SETTINGS.options(method), options)
    assert SETTINGS.rows(method, 20) > 0


@pytest.mark.parametrize("method", METHODS)
def test_finds_the_planted_word_unless_it_is_random(taught, method):
    # With its word masked a text gets some label anyway, and for that label no word is needed.
    blank = predict(taught, [example("the tea")], [np.array([True, False])])[0].label
    examples = [each for each in planted(15, 2) if each.label != blank]
    found = explain(taught, examples, method, SETTINGS, seed=0)
    hits = [e.words[np.argmax(r.scores)] in DECIDING for e, r in zip(examples, found, strict=True)]
    assert np.mean(hits) <= 0.5 if method == "random" else all(hits)
    assert {record.signed for record in found} == {any(min(r.scores) < 0 for r in found)}
    again = explain(taught, examples[:1], method, SETTINGS, seed=1)[0].scores
    assert METHODS[method].seeded or again == pytest.approx(found[0].scores, abs=1e-5)


@pytest.mark.parametrize("method", [m for m in METHODS if METHODS[m].scale == "probability"])
def test_the_labels_scores_cancel_as_their_probabilities_add_up(method):
    classifier, text = tiny_classifier(), example("the tea was cold")
    found = [explain(classifier, [text], method, SETTINGS, 0, for_label=n)[0] for n in LABELS]
    assert [record.for_label for record in found] == list(LABELS)
    assert len({record.label for record in found}) == 1
    scores = np.array([record.scores for record in found])
    assert abs(scores.sum(axis=0)).max() < 0.1 * abs(scores).max()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_one_score_a_word_whatever_the_order_or_batch_size(method, architecture):
    classifier = tiny_classifier(architecture, pre_split=False)
    examples = [example(text, aspect="price") for text in AWKWARD]
    together = explain(classifier, examples, method, SETTINGS, seed=3)
    classifier.token_budget = 100
    for each, record in reversed(list(zip(examples, together, strict=True))):
        [alone] = explain(classifier, [each], method, SETTINGS, seed=3)
        assert (record.id, record.method, len(record.scores)) == (each.id, method, len(each.words))
        assert record.label == predict(classifier, [each])[0].label
        assert np.isfinite(record.scores).all()
        np.testing.assert_allclose(alone.scores, record.scores, atol=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_words_that_the_model_never_saw_get_no_score(method):
    classifier = tiny_classifier(max_tokens=8, overlong="cut")
    [record] = explain(classifier, [example("tea " * 20)], method, SETTINGS, seed=0)
    assert len(record.scores) == 6


@pytest.mark.parametrize("method", ["gradient", "integrated-gradients", "attention"])
def test_a_method_that_looks_inside_says_so_to_a_black_box(method):
    model = Formula(lambda words, masks: masks.mean(axis=1))
    with pytest.raises(AbsaError, match="gives only probabilities"):
        explain(model, [example("tea")], method, SETTINGS, seed=0)
