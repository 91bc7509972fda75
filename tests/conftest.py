import os
from pathlib import Path

import pytest
from hypothesis import settings

from helpers import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")

_PUBLIC = Path(os.environ.get("ABSA_DATA_DIR") or ROOT.parent / "shared" / "data").absolute()


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("ABSA_DATA_DIR", raising=False)


@pytest.fixture
def public_data(monkeypatch):
    if not (_PUBLIC / "semeval16").is_dir():
        pytest.skip("needs the public corpora: set ABSA_DATA_DIR")
    monkeypatch.setenv("ABSA_DATA_DIR", str(_PUBLIC))
    return _PUBLIC
