"""The audit stage: what each classifier of the first seed relies on, in each evaluation set."""

from collections.abc import Collection
from itertools import product
from pathlib import Path

from absa.base.storage import read_records
from absa.jobs.job import Job
from absa.records import Extraction
from absa.reliance.aspects import Groups
from absa.settings.audit import AuditSettings
from absa.study import layout


def audit_jobs(
    classifiers: Collection[str],
    sets: Collection[str],
    seed: int,
    extractors: Collection[str],
    settings: AuditSettings | None,
) -> dict[Path, list[Job]]:
    if settings is None:
        return {}
    # Only now: it brings in torch.
    from absa.study.jobs.audit import audit_set

    jobs = {}
    for classifier, name in product(classifiers, sets):
        inputs = {
            "model": layout.model_folder(classifier, seed),
            "name": classifier,
            "examples": layout.read_examples(name),
            "groups": _groups(extractors, name),
            "settings": settings,
            "seed": seed,
        }
        job = Job(f"{classifier} on {name}", audit_set, inputs)
        jobs[layout.audit_file(classifier, name)] = [job]
    return jobs


def _groups(extractors: Collection[str], examples: str) -> list[Groups]:
    """From the first extractor whose groups have been matched to the aspects."""
    for name in extractors:
        if (matched := layout.groups_file(name, examples, "aspect")).exists():
            every, own = (
                read_records(file, Extraction)
                for file in (layout.groups_file(name, examples), matched)
            )
            return [Groups(a.groups, b.groups) for a, b in zip(every, own, strict=True)]
    return []
