from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.jobs.upkeep import copied_to, fill_store
from absa.settings.models import TrainedSettings
from absa.study.jobs.training import record_classifier

SETTINGS = TrainedSettings(kind="trained", model="name")
JOBS = [Job(n, record_classifier, {"settings": SETTINGS, "fingerprint": n}) for n in "abc"]


def test_a_copy_has_the_jobs_last_used_and_fills_another_store(tmp_path, monkeypatch):
    for jobs in (JOBS[:2], JOBS[1:]):
        with copied_to(tmp_path / "copy"):
            run_jobs(jobs)
    monkeypatch.setenv("ABSA_CACHE_DIR", str(tmp_path / "other"))
    fill_store(tmp_path / "copy")
    assert [job.is_done() for job in JOBS] == [False, True, True]


def test_a_damaged_copy_stays_out_of_the_store(tmp_path, monkeypatch):
    with copied_to(tmp_path / "copy"):
        run_jobs(JOBS[:2])
    next(tmp_path.glob(f"copy/*/{JOBS[0].key}/result/absa.json")).write_text("{}")
    monkeypatch.setenv("ABSA_CACHE_DIR", str(tmp_path / "other"))
    fill_store(tmp_path / "copy")
    assert [job.is_done() for job in JOBS] == [False, True, False]
