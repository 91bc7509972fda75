"""Audits that were saved before an audit made a decision."""

import json
from pathlib import Path

import pytest

import absa


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return new == old


@pytest.mark.parametrize("name", ["audit-two-models.json", "audit-aspects.json"])
def test_an_older_audit_opens_whole_and_clears_no_model(name, tmp_path):
    path = Path(__file__).with_name(name)
    stored, found = json.loads(path.read_text())["findings"], absa.load_result(path)
    found.save(tmp_path / "again.json")
    assert holds(json.loads((tmp_path / "again.json").read_text())["record"], stored)
    assert list(found.tested.phrase) == [each["phrase"] for each in stored["tested"]]
    page = found._repr_html_()
    if stored["aspects"]:
        assert len(found.aspects) == page.count("Turning those round") == 4
    else:
        assert list(found.words.query("suspect").phrase) == ["lisbon"]
        assert list(found.differences.phrase) == ["lisbon"]
        assert any('1 suspect, with no known sentiment: "lisbon"' in v for v in found.verdicts)
    assert not found.passed
    with pytest.raises(absa.AbsaError, match="no findings to recheck"):
        absa.audit(lambda texts: [], ["a"], recheck=found)
