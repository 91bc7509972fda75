"""The job that audits one classifier on one set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from absa.auditing.audit import run_audit
from absa.auditing.runner import AuditRunner
from absa.base.storage import write_record
from absa.models.loading.study import study_model
from absa.records import Example
from absa.settings.audit import AuditSettings


def audit_set(
    folder: Path,
    *,
    model: Path,
    name: str,
    examples: Sequence[Example],
    settings: AuditSettings,
    seed: int,
) -> None:
    """Write the audit into the job's folder."""
    named = replace(study_model(model), name=name)
    runner = AuditRunner(named, dict(zip(named.labels, named.labels, strict=True)), shown=False)
    write_record(folder / "audit.json", run_audit([runner], examples, settings, seed))
