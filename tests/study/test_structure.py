"""dvc.yaml must say what the code does, and imports must point one way."""

import inspect
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from absa.jobs.code import imported_files
from absa.study.params import Params, load_params
from absa.study.plan import Plan
from helpers import ROOT
from studying import DVC_CONFIG

STAGES = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]
STUDIES = sorted(path.parent for path in ROOT.glob("studies/*/params.yaml"))
LAYERS = [
    {"base", "records"}, {"settings"}, {"jobs", "data"}, {"models"}, {"saliency", "asw"},
    {"rationales"}, {"evaluation"}, {"auditing"}, {"study", "planted", "repairing"}, {"report"},
    {"results"}, {"api"}, {"cli"},
]  # fmt: skip
# No code imports it.
FOR_OLD_PICKLES = Path("absa/report/explanation")


def script(stage):
    return ROOT / STAGES[stage]["cmd"].partition("${code}/")[2]


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_depends_on_the_code_that_it_imports_and_no_other(stage):
    imported = imported_files(script(stage)) | imported_files(ROOT / "stages/_stage.py")
    listed = [ROOT / d.removeprefix("${code}/") for d in STAGES[stage]["deps"] if "${code}" in d]
    assert [file for file in imported if not any(map(file.is_relative_to, listed))] == []
    assert [dep for dep in listed if not any(f.is_relative_to(dep) for f in imported)] == []
    # Any of these would pass that check, and bring in the code of every other stage.
    assert not {ROOT, ROOT / "absa", ROOT / "absa/study", ROOT / "stages"} & set(listed)


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_depends_on_the_sections_that_it_reads(stage):
    text = script(stage).read_text()
    if "Plan.of(params)" in text:
        text += inspect.getsource(Plan.of)
    read = set(re.findall(r"(?<![.\w])params\.(\w+)", text))
    # The `asw` section takes the sign of its aggregation from `rationale`.
    read |= {"rationale"} if stage == "asw-aggregate" else set()
    everything = set(Params.model_fields) - {"code"}
    passes_all = re.search(r", params\)", text)
    assert (everything if passes_all else read) == set(STAGES[stage]["params"])


def test_imports_point_one_way(tmp_path):
    def layer(file):
        return Path(file.relative_to(ROOT / "absa").parts[0]).stem

    height = {name: level for level, names in enumerate(LAYERS) for name in names}
    for name in {layer(file) for file in ROOT.glob("absa/*/*.py")}:
        # One walk for a whole layer: one for each file would parse the package many times over.
        files = [f.relative_to(ROOT).with_suffix("") for f in ROOT.glob(f"absa/{name}/**/*.py")]
        files = [file for file in files if file != FOR_OLD_PICKLES]
        whole = tmp_path / f"{name}.py"
        whole.write_text("".join(f"import {'.'.join(f.parts)}\n" for f in files))
        for other in imported_files(whole) - {whole}:
            assert layer(other) == name or height[layer(other)] < height[name], (name, other)


@pytest.mark.parametrize("study", STUDIES, ids=lambda path: path.name)
def test_each_study_has_the_same_pipeline_and_valid_settings(study):
    for name in ("dvc.yaml", ".dvcignore"):
        assert (study / name).read_text() == (ROOT / name).read_text()
    assert (study / ".dvc/config").read_text() == DVC_CONFIG.read_text()
    assert (study / load_params(study / "params.yaml").code).resolve() == ROOT
