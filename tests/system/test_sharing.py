import json
import re

import boto3
import pytest
from moto.server import ThreadedMotoServer

MODEL, SCORES = "out/models/tiny/1", "out/saliency/tiny/1/lime/test.jsonl"
AWS = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


@pytest.fixture
def s3(monkeypatch):
    for name, value in AWS.items():
        monkeypatch.setenv(name, value)
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    address = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    boto3.client("s3", endpoint_url=address).create_bucket(Bucket="studies")
    yield address
    server.stop()


@pytest.mark.parametrize("remote", ["folder", "s3"])
def test_a_clone_pulls_explains_and_has_nothing_to_run(
    study, tmp_path, remote, request, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    address = request.getfixturevalue("s3") if remote == "s3" else None
    study = study.copy(tmp_path / "sender")
    if address:
        study.run("dvc", "remote", "add", "--default", "team", "s3://studies/absa")
        study.run("dvc", "remote", "modify", "team", "endpointurl", address)
        study.run("git", "commit", "-am", "Share")
    study.run("dvc", "push")
    assert (tmp_path / "home/.local/share/absa/remote").exists() == (remote == "folder")

    clone = study.clone(tmp_path)
    clone.run("dvc", "get", study.folder, MODEL, "--out", tmp_path / "one")
    code = f"import dvc.api; print(dvc.api.read({SCORES!r}, repo={str(study.folder)!r}), end='')"
    assert clone.run("python", "-c", code) == (study.folder / SCORES).read_text()
    clone.run("dvc", "pull", MODEL)
    assert [path.name for path in (clone.folder / "out/models/tiny").iterdir()] == ["1"]
    files = ("model.safetensors", "absa.json")
    assert all(
        (tmp_path / "one" / f).read_bytes() == (clone.folder / MODEL / f).read_bytes()
        for f in files
    )

    clone.run("dvc", "pull")
    stored = json.loads((study.folder / SCORES).read_text().splitlines()[0])
    item = json.loads((clone.folder / "data/prepared/sets/test.jsonl").read_text().splitlines()[0])
    said = clone.run(
        "absa", "explain", item["text"], "--aspect", item["aspect"], "--model", MODEL, "--json"
    )
    assert json.loads(said.splitlines()[0])["probabilities"] == pytest.approx(
        stored["probabilities"]
    )
    assert "Running stage" not in clone.run("dvc", "repro")
    # The pull has brought the jobs too, though the first stage to run has its outputs cleared.
    sweep = ("dvc", "exp", "run", "-S", "evaluate.evaluator.lengths=[50,10]")
    if remote == "folder":
        new = re.findall(r"\d+/\d+ (.*): done in", clone.run(*sweep))
        assert new
        assert all(title.endswith("-10") for title in new)
