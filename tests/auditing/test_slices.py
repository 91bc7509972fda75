import json
from dataclasses import replace

import numpy as np
import pytest
from auditing.corpora import reviews
from sklearn.metrics import f1_score

import absa
from absa.auditing.phrases import Text
from absa.auditing.runner import AuditRunner, MaskedText
from absa.auditing.slices import find_weak_slices, performance, recheck_weak_slices
from absa.data.inputs import as_examples

LABELS = ["negative", "positive"]
EXAMPLES = [
    replace(example, label=LABELS[at % 2])
    for at, example in enumerate(as_examples(reviews(800, planted=["but", "refund"]), None, None))
]
COLUMNS = {
    "channel": {e: ["email", "chat", "phone"][at % 3] for at, e in enumerate(EXAMPLES)},
    "ticket": {example: example.id for example in EXAMPLES},
}


def erring(chance, seed=0, examples=EXAMPLES):
    """Return a runner and a corpus, for a model that errs on each text with a given chance."""
    random = np.random.default_rng(seed)
    answers = {
        e.text: np.eye(2)[LABELS.index(e.label or "negative") ^ (random.random() < chance(e))]
        for e in examples
    }
    model = absa.load(lambda texts: [answers[text] for text in texts], labels=LABELS)
    runner = AuditRunner(model, {label: label for label in LABELS}, shown=False)
    runner.probabilities([*map(MaskedText, examples)], "predicting")
    return runner, [*map(Text, examples)]


def on_refunds(example):
    return 0.7 if "refund" in example.words else 0.1


@pytest.mark.parametrize(
    ("what", "holds"),
    [
        ("texts with a negation", lambda e: "not" in e.words),
        ("positive texts with a negation", lambda e: "not" in e.words and e.label == "positive"),
        ("texts with a contrast", lambda e: "but" in e.words),
        ("long texts", lambda e: len(e.words) >= 14),
        ('texts with "refund"', lambda e: "refund" in e.words),
        ("texts with channel = chat", lambda e: COLUMNS["channel"][e] == "chat"),
    ],
)
def test_a_planted_slice_is_found_once_with_its_own_figures(what, holds):
    runner, corpus = erring(lambda e: 0.7 if holds(e) else 0.1)
    [found] = find_weak_slices(runner, corpus, COLUMNS, 0)
    inside = [e for e in EXAMPLES if holds(e)]
    wrong = sum(runner.given(MaskedText(e)) != (e.label,) for e in inside)
    assert (found.what, found.severity) == (what, "high")
    assert (found.predictions, found.tried) == (wrong, len(inside))
    assert f"right on {100 - 100 * wrong / len(inside):.0f}% of the {len(inside)}" in found.problem
    assert found.effect.low < 60 < found.effect.high
    assert all(case.before.label != case.gold_label for case in found.cases)


def test_a_moderate_gap_stops_no_release():
    runner, corpus = erring(lambda e: 0.33 if "not" in e.words else 0.1)
    assert [each.severity for each in find_weak_slices(runner, corpus, {}, 0)] == ["low"]


def test_random_errors_are_no_slice_even_if_a_label_is_hard_and_texts_repeat():
    # The column goes with the hard label, and the copies of a text err together.
    columns = {
        "stars": {e: "1" if e.label == "negative" and int(e.id) % 3 else "5" for e in EXAMPLES}
    }
    alarms = 0
    for seed in range(20):
        runner, corpus = erring(
            lambda e: 0.5 if e.label == "negative" else 0.1, seed, EXAMPLES[:300]
        )
        alarms += bool(find_weak_slices(runner, corpus * 4, columns, seed))
    assert alarms <= 1


def test_a_recheck_tells_gone_from_untested():
    [found] = find_weak_slices(*erring(on_refunds), {}, 0)
    found = replace(found, definition=json.loads(json.dumps(found.definition)))
    unlabelled = [replace(example, label=None) for example in EXAMPLES[:50]]
    runs = (erring(on_refunds, 1), erring(lambda e: 0.1), erring(lambda e: 0, 0, unlabelled))
    again = [recheck_weak_slices(*run, {}, [found])[0] for run in runs]
    assert [each.severity for each in again] == ["high", "gone", "high"]
    assert "not tested again" in again[2].problem


def test_performance_agrees_with_scikit_learn_and_needs_labels():
    runner, corpus = erring(lambda e: 0.4 if e.label == "negative" else 0.1)
    found = performance(runner, corpus)
    true = [e.label for e in EXAMPLES]
    given = [runner.given(MaskedText(e))[0] for e in EXAMPLES]
    assert found.macro_f1 == pytest.approx(100 * f1_score(true, given, average="macro"))
    assert found.accuracy == pytest.approx(100 * np.mean(np.array(true) == given))
    assert found.confusion["negative"]["positive"] == given[::2].count("positive")
    unlabelled = erring(lambda e: 0, 0, [replace(EXAMPLES[0], label=None)])
    assert performance(*unlabelled) is None
    assert find_weak_slices(*unlabelled, {}, 0) == []
