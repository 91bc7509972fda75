"""Running a study's stages in this process, without DVC."""

import json
import runpy
from contextlib import chdir

from ruamel.yaml import YAML

from absa.study import layout
from helpers import ROOT

SCRIPTS = [
    ROOT / stage["cmd"].partition("${code}/")[2]
    for stage in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].values()
]


def run_stages(folder, params, patch):
    patch.setenv("ABSA_CACHE_DIR", str(folder / "store"))
    patch.syspath_prepend(ROOT / "stages")
    YAML().dump(params, folder / "params.yaml")
    with chdir(folder):
        for script in SCRIPTS:
            runpy.run_path(str(script), run_name="__main__")


def metrics(folder, name):
    return json.loads((folder / "metrics" / f"{name}.json").read_text())


def source(name, **options):
    return {"sources": [{"file": name, **options}]}


def write(folder, name, lines):
    (folder / layout.CORPUS).mkdir(parents=True, exist_ok=True)
    (folder / layout.CORPUS / name).write_text("\n".join(lines), encoding="utf-8")
