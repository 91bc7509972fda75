import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from absa import AbsaError
from absa.data.downloads import PublicFile, catalogue, fetch, public_file


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "a.txt").write_bytes(b"content")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as web:
        threading.Thread(target=web.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{web.server_port}/a.txt"
        yield PublicFile("set/a.txt", url, hashlib.sha256(b"content").hexdigest())
        web.shutdown()


def test_a_file_is_downloaded_once(served, tmp_path):
    assert fetch(served) == tmp_path / "cache/data/set/a.txt"
    (tmp_path / "a.txt").unlink()
    assert fetch(served).read_bytes() == b"content"


@pytest.mark.parametrize("problem", ["could not be downloaded", "has SHA-256"])
def test_a_failure_says_which_file_from_where_and_to_where(served, tmp_path, problem):
    changes = {"sha256": "0" * 64} if "SHA" in problem else {"url": served.url + ".gone"}
    broken = replace(served, **changes)
    with pytest.raises(AbsaError) as caught:
        fetch(broken)
    for part in (f"set/a.txt {problem}", broken.url, str(tmp_path / "cache/data/set/a.txt")):
        assert part in str(caught.value)
    assert not list((tmp_path / "cache/data/set").iterdir())


def test_the_data_folder_replaces_downloading_and_is_checked(served, tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_DATA_DIR", str(tmp_path / "mine"))
    with pytest.raises(AbsaError, match="is not in ABSA_DATA_DIR"):
        fetch(served)
    path = tmp_path / "mine/set/a.txt"
    path.parent.mkdir(parents=True)
    path.write_bytes(b"edited")
    with pytest.raises(AbsaError, match="has SHA-256"):
        fetch(served)
    path.write_bytes(b"content")
    assert fetch(served) == path


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(AbsaError, match=r"Did you mean 'asqp-rest16/test\.txt'"):
        public_file("asqp-rest16/tset.txt")


def test_every_pin_matches_its_file(public_data):
    assert all(public_file(name) == public_data / name for name in catalogue())
