"""The job that explains one shard of examples."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from absa.base.storage import write_records
from absa.models.loading.folder import load_classifier
from absa.records import Example
from absa.saliency.methods import explain
from absa.settings.saliency import SaliencySettings


def explain_shard(
    folder: Path,
    *,
    model: Path,
    examples: Sequence[Example],
    method: str,
    settings: Mapping[str, Any],
    seed: int,
) -> None:
    """`settings` is the part of the saliency section that this method reads."""
    records = explain(load_classifier(model), examples, method, SaliencySettings(**settings), seed)
    write_records(folder / "scores.jsonl", records)
