import pytest

from absa import AbsaError
from absa.base.storage import read_records, write_records
from absa.jobs import job as job_module
from absa.jobs.code import code_digest
from absa.jobs.job import Job
from absa.jobs.store import run_jobs
from absa.records import Example
from helpers import example


@pytest.fixture
def work(monkeypatch):
    """A job function that notes its calls. It lives outside absa, so it has no code digest."""
    monkeypatch.setattr(job_module, "code_digest", lambda module: "")

    def double(folder, *, value):
        double.calls.append(value)
        (folder / "out").write_text("half")
        if value in double.failing:
            raise KeyboardInterrupt
        (folder / "out").write_text(str(2 * value))

    double.calls, double.failing = [], []
    return double


def results(work, values):
    folders = run_jobs([Job(str(value), work, {"value": value}) for value in values])
    return [int((folder / "out").read_text()) for folder in folders]


def test_a_stopped_run_resumes_with_the_job_that_it_was_in(work):
    work.failing = [2]
    with pytest.raises(KeyboardInterrupt):
        results(work, [1, 2, 3])
    work.failing = []
    assert results(work, [1, 2, 3, 1]) == [2, 4, 6, 2]
    assert work.calls == [1, 2, 2, 3]


def test_a_damaged_result_is_made_again(work):
    [folder] = run_jobs([Job("", work, {"value": 1})])
    (folder / "out").write_text("7")
    assert results(work, [1]) == [2]


def test_a_path_counts_by_its_content(work, tmp_path):
    def key(name, text):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "weights").write_text(text)
        return Job(name, work, {"model": tmp_path / name}).key

    assert key("a", "one") == key("b", "one") != key("a", "other")


def test_the_code_digest_follows_imports_but_not_comments(tmp_path):
    def digest(name, helper, unrelated=""):
        (root := tmp_path / name).mkdir()
        (root / "job.py").write_text("def run():\n    from helper import rate\n")
        (root / "helper.py").write_text(helper)
        (root / "figure.py").write_text(unrelated)
        return code_digest("job", root)

    same = digest("a", "rate = 1")
    assert same == digest("b", '"""About."""\n\nrate = 1  # why', "colour = 2")
    assert same != digest("c", "rate = 2")


def test_stored_records_come_back_equal_and_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "a.jsonl"
    examples = [example("好 tea\u2028too", rationales=((0, 1), ()), label="positive")]
    write_records(path, examples)
    assert read_records(path, Example) == examples
    path.write_bytes(path.read_bytes().replace(b'"version": 1', b'"version": 99'))
    with pytest.raises(AbsaError, match="line 1 has format version 99"):
        read_records(path, Example)
