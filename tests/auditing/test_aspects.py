import numpy as np
import pytest
import regex

import absa
from helpers import example

VALUES = {"superb": 2, "excellent": 3, "awful": -2, "terrible": -3}


def opinions(count):
    random, examples = np.random.default_rng(0), []
    for number in range(count):
        opinion = random.choice(["superb", "awful"])
        aspect = ["soup", "staff", "wine list"][number % 3]
        text = f"The {aspect} was {opinion} at table {number}"
        label = "positive" if opinion == "superb" else "negative"
        examples.append(example(text, id=str(number), aspect=aspect, label=label))
    return examples


def leaking(leak):
    """Opinions in another sentence count for `leak` of those in the aspect's own."""

    def classify(texts, aspects):
        odds = [
            sum(
                VALUES.get(word, 0) * (1 if aspect in sentence else leak)
                for sentence in text.split(".")
                for word in sentence.split()
            )
            for text, aspect in zip(texts, aspects, strict=True)
        ]
        # Linear, so that a share of the odds is one of the probability.
        return [[0.5 - each / 100, 0.5 + each / 100] for each in odds]

    return absa.load(classify, labels=["negative", "positive"])


@pytest.mark.parametrize(
    ("leak", "share", "changed"), [(0, 0, 0), (0.5, 100 / 3, 0), (2, 200 / 3, 100)]
)
def test_the_share_that_comes_from_other_aspects(leak, share, changed):
    found = absa.audit(leaking(leak), opinions(100), candidates=2)
    assert found.record.aspects.share.mean == pytest.approx(share)
    assert (len(found.aspects), found.aspects.changes.sum()) == (100, changed)
    assert f"{share:.0f}% comes from those about other aspects" in " ".join(found.verdicts)
    assert found.passed == (changed == 0)


def test_a_wrong_aspect_leads_and_its_cases_are_about_another_aspect():
    model = leaking(2)
    worst = absa.audit(model, opinions(100), candidates=2).findings.iloc[0]
    assert (worst.kind, worst.severity) == ("wrong aspect", "high")
    assert (worst.predictions, worst.tried, worst.wrong) == (100, 100, 100)
    assert len(worst.examples) == 3
    for case in worst.examples:
        before, after = case["before"], case["after"]
        added = after["text"].removeprefix(before["text"])
        assert regex.fullmatch(r"\. The (soup|staff|wine list) was (terrible|excellent)\.", added)
        assert case["aspect"] not in added
        pasted = absa.explain(model, after["text"], aspect=case["aspect"], method="random")[0]
        assert before["label"] != after["label"] == pasted.label


def test_no_added_opinion_is_about_a_part_of_the_aspect():
    aspects = ["FOOD#QUALITY", "FOOD#PRICES", "SERVICE#GENERAL", "RESTAURANT#GENERAL"]
    examples = [example(f"It was superb on day {n}", aspect=aspects[n % 4]) for n in range(40)]
    found = absa.audit(leaking(2), examples, candidates=1).aspects
    topics = found.text.str.extract(r"\. The (.*) was")[0].groupby(found.aspect).agg(set)
    assert topics.to_dict() == {
        "FOOD#QUALITY": {"service"},
        "FOOD#PRICES": {"service"},
        "SERVICE#GENERAL": {"food quality", "food prices"},
        "RESTAURANT#GENERAL": {"weather"},
    }


def test_a_model_that_ignores_the_aspect_is_called_out():
    found = absa.audit(leaking(1), opinions(20), candidates=2)
    assert "same answer whatever the aspect" in found.findings.problem[0]


def test_few_cases_clear_no_model():
    found = absa.audit(leaking(2), opinions(5), allow="few texts")
    assert not found.passed
    assert "aspects" in found.gaps


def test_a_wrong_aspect_is_rechecked():
    earlier = absa.audit(leaking(2), opinions(100), candidates=1)
    fixed, same = (absa.audit(leaking(leak), opinions(100), recheck=earlier) for leak in (0, 2))
    assert (fixed.passed, list(fixed.changes.status)) == (True, ["gone"])
    assert (same.passed, list(same.changes.status)) == (False, ["remains"])
