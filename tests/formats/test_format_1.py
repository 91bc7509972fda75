"""What the first release stored opens whole. Its own code makes the files, so none is in git."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import TypeAdapter
from ruamel.yaml import YAML

import absa
from absa.base.storage import read_record, read_records
from absa.rationales.selector import Selector
from absa.records import Example, KeptWords, Prediction, Saliency
from absa.study.params import load_params
from release import unpack_release

# Far above what counts as no effect.
CLEAR = 0.01


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    unpack_release(folder := tmp_path_factory.mktemp("release"))
    return folder


@pytest.fixture(scope="module")
def study(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    script = Path(__file__).with_name("released_study.py")
    own = {name: value for name, value in os.environ.items() if not name.startswith("ABSA_")}
    own |= {"PYTHONPATH": str(release), "ABSA_CACHE_DIR": str(folder / "store")}
    subprocess.run([sys.executable, script, release], cwd=folder, env=own, check=True)
    return folder


def assert_whole(stored, opened, where):
    """Today's may have more fields, but none of the stored ones is lost or changed."""
    if isinstance(stored, dict):
        for key in stored.keys() - {"version"}:
            assert key in opened, f"{where}.{key}"
            assert_whole(stored[key], opened[key], f"{where}.{key}")
    elif isinstance(stored, list):
        for index, pair in enumerate(zip(stored, opened, strict=True)):
            assert_whole(*pair, f"{where}[{index}]")
    else:
        assert opened == stored, where


def fields(record):
    return TypeAdapter(type(record)).dump_python(record, mode="json", by_alias=True)


@pytest.mark.parametrize("selector", ["fitted", "tuned"])
@pytest.mark.parametrize("name", ["lstm", "bert"])
def test_a_model_and_a_selector_give_the_releases_answers(study, name, selector):
    answers = json.loads((study / "answers.json").read_text())[f"{name}/{selector}"]
    found = absa.explain(
        study / f"out/models/{name}/1",
        absa.read(study / "data/corpus/test.csv"),
        method="occlusion",
        selector=str(study / f"out/rationales/{name}/1/occlusion/{selector}.json"),
    )
    sizes = set()
    for then, now in zip(answers, found, strict=True):
        assert now.label == then["label"]
        assert now.probabilities == pytest.approx(then["probabilities"], abs=1e-5)
        assert list(now.scores) == pytest.approx(then["scores"], abs=1e-5)
        # The release chose words with no effect too.
        clear = {word for word in then["rationale"] if then["scores"][word] > CLEAR}
        assert clear <= set(now.rationale) <= set(then["rationale"])
        sizes.add(len(clear))
    assert len(sizes - {0}) > 1, "a selector that ignored its file could pass"


@pytest.mark.parametrize(
    ("pattern", "kind"),
    [
        ("data/prepared/sets/*.jsonl", Example),
        ("out/models/*/1/predictions/*.jsonl", Prediction),
        ("out/saliency/**/*.jsonl", Saliency),
        ("out/rationales/**/*.jsonl", KeptWords),
        ("out/masks/**/*.jsonl", KeptWords),
    ],
)
def test_records_open_whole(study, pattern, kind):
    files = sorted(study.glob(pattern))
    assert files
    for file in files:
        stored = [json.loads(line) for line in file.read_text().splitlines()]
        assert_whole(stored, [fields(each) for each in read_records(file, kind)], file)


def test_a_selector_opens_whole(study):
    files = sorted(study.glob("out/rationales/*/1/occlusion/*.json"))
    assert len(files) == 6
    for file in files:
        assert_whole(json.loads(file.read_text()), fields(read_record(file, Selector)), file)


def test_settings_open_whole(release, study):
    files = [*release.glob("**/params.yaml"), *release.glob("tests/studies/*.yaml")]
    files.append(study / "own/params.yaml")
    assert len(files) == 14
    for file in files:
        assert_whole(YAML(typ="safe", pure=True).load(file), fields(load_params(file)), file)


def test_a_pickled_explanation_opens(release):
    code = (
        "import absa, pickle, sys\n"
        "[found] = absa.explain(lambda texts: [[0.2, 0.8]] * len(texts), 'A lovely view')\n"
        "pickle.dump(found, sys.stdout.buffer)"
    )
    found = pickle.loads(subprocess.check_output([sys.executable, "-c", code], cwd=release))
    assert type(found) is absa.Explanation
    assert found.words == ("A", "lovely", "view")
