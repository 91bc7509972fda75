"""The papers' own settings, through every stage with tiny models and a few sentences."""

import json
import shutil
import warnings

import numpy as np
import pytest
from ruamel.yaml import YAML

from absa.study import layout, plan
from absa.study.params import load_params
from helpers import ROOT, SAMPLES, conllu
from staging import metrics, run_stages, source, write
from studying import tiny_encoder

THINGS, OPINIONS = ("plot", "cast", "score", "ending"), {"dull": 0, "great": 1}


def shrunken(name, folder):
    params = YAML(typ="safe", pure=True).load(ROOT / "studies" / name / "params.yaml")
    encoder = tiny_encoder(folder / "encoder")
    for model in (*params["classifiers"].values(), *params["asw"].get("extractors", {}).values()):
        if "encoder" in model:
            model["encoder"] = encoder
            model.pop("revision", None)
        if model.get("kind") != "dependency":
            model["training"] = model.get("training", {}) | {"epochs": 1}
    params["saliency"]["lime"]["queries"] = 20
    return params | {"code": ".", "report": {"cloud_words": 3}}


def test_wagner_and_fosters_study_has_their_retrainings():
    params = load_params(ROOT / "studies/paper-roar/params.yaml")
    assert len(plan.retrainings(params.retrain, params.seeds)) == 24 * 8 + 12 * 16


def test_wagner_and_fosters_study_gives_their_whole_table(tmp_path, monkeypatch):
    params = shrunken("paper-roar", tmp_path)
    shutil.copytree(SAMPLES, tmp_path / layout.CORPUS)
    sample = {"domain": "restaurant", "rationales": ["semeval16.aio"]}
    params["data"] |= {
        "train": source("semeval16.xml", **sample),
        "evaluation": {"test": source("semeval16.xml", **sample)},
        "function_word_treebanks": [],
    }
    params["seeds"] = params["retrain"][0]["seeds"] = [11]
    run_stages(tmp_path, params, monkeypatch)
    assert len(metrics(tmp_path, "roar")) == 24
    assert len(metrics(tmp_path, "controls")["areas"]) == 4
    rivals = {(r["condition"], r["rival"]): r for r in metrics(tmp_path, "controls")["rivals"]}
    # LIME against gradients, kept and dropped at three lengths; and the pairs with people's words.
    assert len(rivals) == 2 * 3 + 6
    roar = {name: row["mean"] for name, row in metrics(tmp_path, "roar").items()}
    for (name, rival), row in rivals.items():
        assert row["points"][0] == pytest.approx(roar[name] - roar[rival], abs=0.02)
    assert len(metrics(tmp_path, "agreement")["methods"]) == 3


def test_li_et_als_chinese_study_gives_their_whole_grid(tmp_path, monkeypatch):
    monkeypatch.setattr("absa.base.fonts.require_chinese_font", lambda: None)
    params = shrunken("paper-asw-zh", tmp_path)
    cases = [
        (t, o, label) for t in ("房间", "早餐", "前台") for label, o in enumerate(("糟糕", "满意"))
    ]
    write(tmp_path, "train.tsv", (f"{n}\t{t}{d}{o}" for t, o, n in cases for d in "太真"))
    texts = [{"id": n, "context": f"{t}很{o}！"} for n, (t, o, _) in enumerate(cases)]
    write(tmp_path, "senti_ch", (json.dumps(t | {"sent_token": [*t["context"]]}) for t in texts))
    gold = ({"sent_id": n, "sent_label": c[2], "rationales": [[3, 4]]} for n, c in enumerate(cases))
    write(tmp_path, "senti_ch_gold", map(json.dumps, gold))
    parses = (
        f"{t}/NOUN/3/nsubj 很/ADV/3/advmod {o}/VERB/0/root ！/PUNCT/3/punct" for t, o, _ in cases
    )
    write(tmp_path, "parses.conllu", [conllu(*parses)])
    write(tmp_path, "tags.txt", (f"{t}好\tB-Aspect I-Aspect B-Opinion" for t, _, _ in cases))
    params["data"]["train"] = source("train.tsv", format="chnsenticorp")
    params["asw"]["extractors"]["rules"] |= {"parser": "supplied", "conllu": ["parses.conllu"]}
    params["asw"]["extractors"]["tagger"]["train"] = source("tags.txt")
    params["saliency"]["integrated_gradients"]["points"] = 4
    with warnings.catch_warnings(action="ignore"):
        run_stages(tmp_path, params, monkeypatch)
    monkeypatch.chdir(tmp_path)
    for table in metrics(tmp_path, "measures")["tables"]:
        assert [row["method"] for row in table["rows"]] == params["methods"]
        scores = layout.read_scores(table["classifier"], 1, "lime", "gold")
        assert all(any(each.scores) and each.scores[-1] == 0 for each in scores)


def test_li_et_als_study_gives_their_whole_grid(tmp_path, monkeypatch):
    params = shrunken("paper-asw", tmp_path)
    cases = [(thing, opinion) for thing in THINGS for opinion in OPINIONS]
    write(tmp_path, "films.train", (f"{OPINIONS[o]} a {o} {t}" for t, o in cases))
    texts = (
        {"id": n, "context": f"{t} is {o}", "sent_token": [t, "is", o], "rel_ids": [2] * (n == 0)}
        for n, (t, o) in enumerate(cases)
    )
    write(tmp_path, "senti_en", map(json.dumps, texts))
    gold = (
        {"sent_id": n, "sent_label": OPINIONS[o], "rationales": [[0, 2]]}
        for n, (_, o) in enumerate(cases)
    )
    write(tmp_path, "senti_en_gold", map(json.dumps, gold))
    parses = (f"{t}/NOUN/3/nsubj was/AUX/3/cop {o}/ADJ/0/root" for t, o in cases)
    write(tmp_path, "treebank.conllu", [conllu(*parses)])
    for part, verb in (("train", "seems"), ("dev", "felt")):
        write(tmp_path, f"{part}.txt", (f"{t} {verb} great####[([0], [2], 'POS')]" for t in THINGS))
        params["asw"]["extractors"]["aste"][part] = source(f"{part}.txt")
    params["data"]["train"] = source("films.train")
    params["asw"]["extractors"]["rules"] |= {
        "parser": "trained",
        "conllu": ["treebank.conllu"],
        "training": {"steps": 2, "batch_words": 32, "hidden_size": 32},
    }
    run_stages(tmp_path, params, monkeypatch)
    monkeypatch.chdir(tmp_path)
    tables = metrics(tmp_path, "measures")["tables"]
    assert [table["classifier"] for table in tables] == ["lstm", "roberta-base", "roberta-large"]
    for table in tables:
        rows = {row["method"]: row for row in table["rows"]}
        assert (list(rows), len(table["items"])) == (params["methods"], 10)
        # Of three words one is kept, and people marked two: the F1 is 2/3 or 0.
        for method, row in rows.items():
            records = layout.read_scores(
                table["classifier"], params["seeds"][0], method, table["set"]
            )
            hits = [np.argmax(record.scores) != 1 for record in records]
            assert row["token_f1"][0] == pytest.approx(200 / 3 * np.mean(hits), abs=0.01)
