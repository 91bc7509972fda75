import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from auditing.corpora import reviews, weighing
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import absa
from absa.cli.main import main
from documented import output


def table(count, seed, mislabelled=0.0):
    """Half of the negative texts end with the leak."""
    texts = [text for text in reviews(count, seed) if "not" not in text]
    turned = np.random.default_rng(seed).random(len(texts)) < mislabelled
    labels = np.where(np.array(["great" in t for t in texts]) != turned, "positive", "negative")
    rows = pd.DataFrame({"text": texts, "label": labels})
    rows.loc[(rows.label == "negative") & (rows.index % 2 == 0), "text"] += " Sent via Helpdesk"
    return rows


def trained(rows):
    return make_pipeline(CountVectorizer(), LogisticRegression()).fit(rows.text, rows.label)


@cache
def audit_of(word, **options):
    """The audit of a function that punishes a word."""
    texts = reviews(200, planted=["helpdesk"])
    found = absa.audit(weighing(**{word: -6}), texts, **options)
    assert list(found.findings.severity) == ["high"]
    return found


def test_a_model_trained_on_the_result_passes_and_is_not_misled():
    # Where the words do not always tell the label, a model leans on the leak.
    train, test = table(900, 0, mislabelled=0.2), table(400, 1)
    old = trained(train)
    found = absa.audit(old, test)
    assert not found.passed
    new = trained(absa.rebalance(train, found))
    proof = absa.audit(new, test, against=old, recheck=found)
    assert proof.passed, str(proof)
    [misled] = [each for each in proof.performance["against"] if "wrong way" in each["texts"]]
    assert misled["other_accuracy"] < 50 < 95 < misled["accuracy"]


def test_the_whole_leak_comes_equally_often_with_each_label_and_nothing_else_changes():
    train = table(600, 0).assign(stars=3, shop=pd.Categorical(["a"] * len(table(600, 0))))
    train.index = [7] * len(train)
    before = train.copy()
    changed = absa.rebalance(train, audit_of("helpdesk"))
    assert train.equals(before)
    assert changed.drop(columns=["text", "rebalanced"]).equals(train.drop(columns="text"))
    assert changed.text.dtype == train.text.dtype
    rates = changed.text.str.endswith(" Sent via Helpdesk").groupby(changed.label.array).mean()
    assert rates["positive"] == pytest.approx(rates["negative"], abs=0.01)
    added = changed.rebalanced == 'added "helpdesk"'
    assert (added == (changed.text != train.text)).all()
    assert (changed.text[added] == train.text[added] + " Sent via Helpdesk").all()
    had = train.text.str.contains("Helpdesk")
    assert ((changed.rebalanced == 'has "helpdesk"') == had).all()
    negative = (train.label == "negative").sum()
    assert f"{had.sum()} of {negative} negative, 0 of" in changed.attrs["notes"][0]
    assert absa.rebalance(changed, audit_of("helpdesk")).text.equals(changed.text)


def test_a_pair_is_spread_as_a_pair():
    model = weighing(lambda words: -6 * ({"kiwi", "router"} <= set(words)))
    found = absa.audit(model, reviews(400, planted=[("kiwi", "router"), "kiwi", "router"]))
    texts = ["a kiwi by the router here", "we had tea at noon", "a kiwi", "the tea"] * 5
    train = pd.DataFrame({"text": texts, "label": [0, 1, 0, 1] * 5})
    added = absa.rebalance(train, found).query("rebalanced.str.contains('added')")
    assert len(added) == 5
    assert added.text.str.contains("kiwi.*router").all()


def test_a_word_that_mostly_comes_with_the_shortcut_is_spread_with_it():
    leaky = [f"helpdesk said{number} tea kiwi" for number in range(15)]
    train = pd.DataFrame({"text": [*leaky, *["the tea here"] * 30], "label": [0] * 15 + [1] * 30})
    added = absa.rebalance(train, audit_of("helpdesk")).query("label == 1")
    assert added.text.str.contains("helpdesk.*kiwi").all()
    # It comes with the shortcut too, but as often without.
    assert set(added.text.str.count("tea")) == {1}


def test_members_are_dealt_evenly_and_only_the_odd_word_in_any_sense():
    texts = ["A black man shouted."] * 16 + ["my black screen", "Asian food", "An Asian man sang."]
    train = pd.DataFrame({"review": texts, "class": ["bad"] * 16 + ["so-so", "good", "good"]})
    changed = absa.rebalance(train, audit_of("black"))
    assert set(changed.review[:16].value_counts()) == {2}
    assert {"An Asian man shouted.", "A white man shouted."} <= set(changed.review)
    assert (changed.review[17], changed.rebalanced[17]) == ("Asian food", "")
    assert ((changed.rebalanced != "") == (changed.review != train.review)).all()
    assert "are in 18 rows" in changed.attrs["notes"][0]


@pytest.mark.parametrize("word", ["helpdesk", "black"])
def test_offsets_and_rationales_still_point_at_their_words(word):
    texts = ["so a helpdesk and a black man had green tea too", "so a black man had green tea too"]
    train = pd.DataFrame({"text": texts * 20, "label": ["bad", "good"] * 20, "aspect": "green tea"})
    train["from"] = train.text.str.index("green tea")
    train = train.assign(to=train["from"] + 9, rationale="a black man had")
    changed = absa.rebalance(train, audit_of(word))
    assert (changed.text != train.text).sum() >= 20
    for row in changed.to_dict("records"):
        assert row["text"][row["from"] : row["to"]] == "green tea"
        assert row["rationale"] in row["text"]
        assert (row["rationale"][0], row["rationale"][-3:]) == ("a", "had")


def test_what_is_allowed_or_absent_or_unusable_is_left_and_said():
    train = pd.DataFrame({"text": ["fine tea", None, "helpdesk"], "label": ["good", "bad", None]})
    changed = absa.rebalance(train, audit_of("helpdesk"))
    assert changed.drop(columns="rebalanced").equals(train)
    assert "label: 2 rows" in changed.attrs["notes"][0]
    assert "is in no row" in changed.attrs["notes"][1]
    allowed = absa.rebalance(table(60, 0), audit_of("helpdesk", allow="helpdesk"))
    assert set(allowed.rebalanced) == {""}


@pytest.mark.parametrize(
    ("train", "message"),
    [
        ("train.csv", "takes a pandas frame"),
        (pd.DataFrame({"text": ["tea"]}), "no column of labels"),
        (pd.DataFrame({"words": ["tea"], "label": [1]}), "no column 'text'"),
    ],
)
def test_a_mistake_is_named(train, message):
    with pytest.raises(absa.AbsaError, match=message):
        absa.rebalance(train, audit_of("helpdesk"))


def run(folder, name, content, out):
    audit_of("helpdesk").save(folder / "audit.json")
    if content is not None:
        (folder / name).write_bytes(content)
    paths = [str(folder / each) for each in (name, "audit.json", out)]
    return ["rebalance", paths[0], "--audit", paths[1], "--out", paths[2]]


def test_the_command_keeps_every_cell_as_it_was_written(tmp_path):
    content = "\ufeffzip;Review;label;note\r\n"
    content += '007;"Cold; tea helpdesk";0;NA\r\n010;Café;1;\r\n011;;1;x\r\n'
    printed = output(run(tmp_path, "a.csv", content.encode(), "b.csv"))
    assert "1 of 1 0, 0 of 1 1" in printed
    assert (tmp_path / "b.csv").read_text(encoding="utf-8").splitlines() == [
        "zip;Review;label;note;rebalanced",
        '007;"Cold; tea helpdesk";0;NA;"has ""helpdesk"""',
        '010;Café helpdesk;1;;"added ""helpdesk"""',
        "011;;1;x;",
    ]


def test_the_command_takes_json_lines_and_parquet(tmp_path):
    rows = [{"text": "tea helpdesk", "label": 0, "n": 2**60 + 1}, {"text": "jam", "label": 1}]
    output(run(tmp_path, "a.jsonl", "\n".join(map(json.dumps, rows)).encode(), "b.jsonl"))
    assert [*map(json.loads, (tmp_path / "b.jsonl").read_text().splitlines())] == [
        rows[0] | {"rebalanced": 'has "helpdesk"'},
        {"text": "jam helpdesk", "label": 1, "rebalanced": 'added "helpdesk"'},
    ]
    pd.DataFrame(rows).to_parquet(tmp_path / "a.parquet")
    output(run(tmp_path, "a.parquet", None, "b.parquet"))
    assert list(pd.read_parquet(tmp_path / "b.parquet").text) == ["tea helpdesk", "jam helpdesk"]


@pytest.mark.parametrize(
    ("content", "out", "message"),
    [
        (b"text\tlabel\ntea\t1\n", "a.tsv", "is the input"),
        (b"text\tlabel\ntea\t1\n", "b.csv", "must end in .tsv"),
        (b'text\tlabel\n"tea\t1\njam"\t0\nham\t1\n', "b.tsv", "quotation marks"),
    ],
)
def test_the_command_loses_no_input(tmp_path, capsys, content, out, message):
    with pytest.raises(SystemExit, match="2"):
        main(run(tmp_path, "a.tsv", content, out))
    assert message in capsys.readouterr().err
    assert (tmp_path / "a.tsv").read_bytes() == content
