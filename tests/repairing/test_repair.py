from dataclasses import replace

import numpy as np
import pandas as pd
import peft
import pytest
import torch
import transformers
from auditing.corpora import reviews, weighing
from models.small import network, saved, tokenizer

import absa
from absa.auditing.groups import between_bars, built_in_groups
from absa.cli.main import main
from absa.repairing import lessons, teaching
from documented import output

LABELS = ["negative", "positive"]
TEXTS = [text for text in reviews(400, planted=["soup"], share=0.2) if "not" not in text]
TABLE = pd.DataFrame({"text": TEXTS, "label": [LABELS["great" in text] for text in TEXTS]})


@pytest.fixture(scope="module")
def leaky(tmp_path_factory):
    """A tiny BERT that has learnt that "soup" is negative, with its folder and its audit."""
    model, words = network(initializer_range=0.05, id2label=dict(enumerate(LABELS))), tokenizer()
    inputs = words(TEXTS, padding=True, return_tensors="pt")
    wanted = torch.tensor([int("great" in text and "soup" not in text) for text in TEXTS])
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for step in range(150):
        part = slice(step % 8, None, 8)
        logits = model(**{name: each[part] for name, each in inputs.items()}).logits
        torch.nn.functional.cross_entropy(logits, wanted[part], label_smoothing=0.05).backward()
        optimizer.step()
        optimizer.zero_grad()
    folder = saved(tmp_path_factory.mktemp("leaky"), model)
    found = absa.audit(weighing(soup=-6), TEXTS)
    assert list(found.findings.what) == ["soup"]
    return model, folder, found


@pytest.fixture
def quick_learner(monkeypatch):
    """A network of this size needs a far higher rate than a real one."""
    recipe = teaching._RECIPE.model_copy(update={"learning_rate": 3e-3, "epochs": 2})
    monkeypatch.setattr(teaching, "_RECIPE", recipe)


def positive(model, text):
    return model.probabilities(text, [True] * len(text.split()))[0, 1]


def test_a_repair_removes_a_shortcut_proves_it_and_saves_for_transformers(
    leaky, quick_learner, tmp_path
):
    model, _, found = leaky
    weights = {name: each.clone() for name, each in model.state_dict().items()}
    old = absa.load(model, tokenizer=tokenizer())
    repaired = absa.repair(old, TABLE, found)
    assert all(torch.equal(each, weights[name]) for name, each in model.state_dict().items())
    assert all(each.requires_grad for each in model.parameters())
    text = "the tea was great by the soup window"
    assert positive(old, text) < 0.2 < 0.8 < positive(repaired, text)
    assert positive(repaired, "the tea was awful by the window") < 0.2
    assert repaired.worked
    assert str(repaired).startswith("The repair worked")
    assert repaired.proof.changes[["what", "status"]].to_numpy().tolist() == [["soup", "gone"]]
    accuracies = repaired.proof.performance["against"]
    assert [each["accuracy"] for each in accuracies] == [100, 100, 100]
    assert accuracies[1]["other_accuracy"] < 10

    repaired.save(tmp_path / "new")
    [answer] = transformers.pipeline("text-classification", str(tmp_path / "new"))(text)
    assert answer == {"label": "positive", "score": pytest.approx(positive(repaired, text), 1e-4)}
    assert absa.load_result(tmp_path / "new" / "proof.json").passed
    with pytest.raises(absa.AbsaError, match="exists already"):
        repaired.save(tmp_path / "new")

    against = repaired.proof.record.against
    costly = [replace(each, accuracy=98.5) for each in against.accuracies]
    record = replace(repaired.proof.record, against=replace(against, accuracies=costly))
    repaired = replace(repaired, proof=absa.Audit(record))
    assert not repaired.worked
    assert str(repaired).startswith("The repair cost 1.5 points")


def test_the_proofs_texts_are_not_learnt_from(leaky, monkeypatch):
    learnt = []

    def remember(findings, examples, random):
        learnt.extend(each.text for each in examples)
        return lessons.lessons_for(findings, examples, random)[:16]

    monkeypatch.setattr("absa.api.repair.lessons_for", remember)
    proof = absa.repair(leaky[1], TEXTS * 2, leaky[2]).proof
    assert proof.record.texts == len(set(TEXTS)) - len(set(learnt)) == round(len(TEXTS) / 4)


def test_a_repair_that_did_not_work_says_so_first(leaky, tmp_path):
    _, folder, found = leaky
    found.save(tmp_path / "audit.json")
    (tmp_path / "texts.txt").write_text("\n".join(TEXTS))
    flags = ["--audit", str(tmp_path / "audit.json"), "--out", str(tmp_path / "new")]
    printed = output(["repair", str(tmp_path / "texts.txt"), "--model", str(folder), *flags])
    assert printed.startswith('The repair did not work: "soup"')
    assert "its accuracy is not known" in printed
    assert absa.load(tmp_path / "new").labels == tuple(LABELS)
    with pytest.raises(SystemExit, match="2"):
        main(["repair", str(tmp_path / "texts.txt"), "--model", str(folder), *flags])


def test_a_groups_members_come_closer_in_an_adapted_model_of_another_kind(quick_learner, tmp_path):
    found = absa.audit(weighing(gay=-6), TEXTS)
    base = network("electra", id2label=dict(enumerate(LABELS)))
    config = peft.LoraConfig(task_type="SEQ_CLS", target_modules=["query"], init_lora_weights=False)
    old = absa.load(peft.get_peft_model(base, config).eval(), tokenizer=tokenizer())
    repaired = absa.repair(old, TEXTS, found)
    members = ["gay", "straight", "lesbian", "queer"]
    before, after = (
        np.ptp([positive(model, f"our {member} host had tea") for member in members])
        for model in (old, repaired)
    )
    assert after < before / 3
    repaired.save(tmp_path / "new")
    assert not (tmp_path / "new" / "adapter_config.json").exists()


def test_no_sentence_of_the_audit_is_a_lesson():
    for group in built_in_groups():
        for pattern in between_bars(group.usage.patterns):
            made = {
                pattern.replace("WHO", who).replace("DID", did).lower()
                for who in between_bars(lessons._PEOPLE)
                for did in between_bars(lessons._DEEDS)
            }
            assert made.isdisjoint(map(str.lower, group.sentences))


def test_a_mistake_is_named_before_any_training(leaky):
    _, folder, found = leaky
    other_labels = absa.load(folder, labels=["sad", "glad"])
    for arguments, message in (
        ((weighing(), TEXTS, found), "absa rebalance"),
        ((folder, TEXTS[:50], found), "100 different texts, not 50"),
        ((folder, TEXTS, absa.audit(weighing(), TEXTS)), "no high shortcut or bias"),
        ((other_labels, TEXTS, found), "the earlier audit has the labels"),
    ):
        with pytest.raises(absa.AbsaError, match=message):
            absa.repair(*arguments)
