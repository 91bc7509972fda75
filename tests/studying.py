"""A small study under the real DVC, in a repository with its own copy of the code."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import torch
from ruamel.yaml import YAML
from transformers import AutoModel

from helpers import MINILM, ROOT, tiny_config, tokenizer

CONDITIONS = ["full", "none", "keep-lime+asw-50", "drop-gradient-25", "keep-union"]
INNER = "studies/inner"
PROJECT_FILES = ("dvc.yaml", ".dvcignore", ".dvc/.gitignore")
DVC_CONFIG = ROOT / "absa/study/scaffold/dvc-config"


class Study:
    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache
        who = {
            f"GIT_{role}_{key}": "test"
            for role in ("AUTHOR", "COMMITTER")
            for key in ("NAME", "EMAIL")
        }
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("ABSA_")} | who
        self.environment |= {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "ABSA_CACHE_DIR": str(cache),
            "ABSA_DEVICE": "cpu",
            # The number of threads decides the order of sums, and so the last digits.
            "OMP_NUM_THREADS": "1",
        }

    def start(self, *command):
        return subprocess.Popen(
            [str(part) for part in command],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # A shell starts its background jobs deaf to Ctrl-C, and children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def run(self, *command, check=True):
        process = self.start(*command)
        log, _ = process.communicate(timeout=600)
        assert not (check and process.returncode), log
        return log

    def json(self, name):
        return json.loads((self.folder / name).read_text())

    def metrics(self):
        return {path.name: path.read_text() for path in (self.folder / "metrics").iterdir()}

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def copy(self, parent):
        """With its outputs, and a job store of its own that starts as this one is."""
        shutil.copytree(self.folder, parent / "study")
        shutil.copytree(self.cache, parent / "store")
        return Study(parent / "study", parent / "store")

    def clone(self, parent):
        """What git has, and an empty job store."""
        self.run("git", "clone", "-q", ".", parent / "clone")
        return Study(parent / "clone", parent / "store")

    def within(self, name):
        return Study(self.folder / name, self.cache)


def tiny_encoder(folder):
    torch.manual_seed(0)
    config = tiny_config("bert", num_hidden_layers=1, initializer_range=0.1)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer(MINILM).save_pretrained(folder)
    return str(folder)


def small_params(encoder):
    params = YAML(typ="safe").load(ROOT / "params.yaml")
    params["seeds"] = [1, 2]
    params["data"]["train"]["limit"] = 120
    params["data"]["evaluation"]["test"]["limit"] = 20
    params["methods"] = ["random", "gradient", "lime+asw"]
    params["evaluate"] = {"headline": "lime+asw", "top_words": 10, "metrics": ["agreement"]}
    params["evaluate"]["evaluator"] = {"classifier": "lstm", "lengths": [50], "epochs": 1}
    params["report"]["cloud_words"] = 5
    params["saliency"]["lime"]["queries"] = 8
    transformer = params["classifiers"]["minilm"] | {"encoder": encoder, "layers": 1}
    # An adapter of a local encoder would need that folder on every node of a cluster.
    whole = {"adapter": None, "learning_rate": 7e-4, "freeze_word_embeddings": True}
    for model in (transformer, params["asw"]["extractors"]["tagger"]):
        model["training"] = model["training"] | whole
    lstm = {
        "kind": "lstm",
        "embedding_size": 8,
        "hidden_size": 8,
        "training": {"learning_rate": 0.01},
    }
    params["classifiers"] = {"tiny": transformer, "lstm": lstm}
    params["asw"]["extractors"]["tagger"] |= {"encoder": encoder, "layers": 1}
    params["retrain"] = [
        {"classifier": "tiny", "seeds": [1], "conditions": CONDITIONS},
        {"classifier": "tiny", "seeds": [2, 3], "conditions": ["full", "drop-random-50"]},
        {"classifier": "lstm", "seeds": [1], "conditions": ["keep-gradient-50"]},
    ]
    return params


def finished_study(parent):
    """Run and committed. A second study in a subfolder has the same settings and results."""
    study = Study(parent / "study", parent / "store")
    params = small_params(tiny_encoder(parent / "encoder"))
    for name in ("absa", "stages"):
        shutil.copytree(
            ROOT / name, study.folder / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / ".gitignore", study.folder)
    for folder, code in ((study.folder, "."), (study.folder / INNER, "../..")):
        shutil.copytree(ROOT / "data/corpus", folder / "data/corpus")
        (folder / ".dvc").mkdir()
        for name in PROJECT_FILES:
            shutil.copy(ROOT / name, folder / name)
        shutil.copy(DVC_CONFIG, folder / ".dvc/config")
        YAML().dump(params | {"code": code}, folder / "params.yaml")
    study.run("git", "init")
    study.run("dvc", "repro")
    for name in ("data/prepared", "out", "metrics", "plots"):
        shutil.copytree(study.folder / name, study.folder / INNER / name)
    study.within(INNER).run("dvc", "commit", "--force")
    study.run("git", "add", ".")
    study.run("git", "commit", "-m", "Run the study")
    return study
