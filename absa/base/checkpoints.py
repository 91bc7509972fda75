"""Where a job may keep its state, for its next try to go on from."""

from pathlib import Path


def checkpoints_beside(result: Path) -> Path:
    """The store keeps this folder until the job has finished."""
    return result.with_name("checkpoints")
