"""The files in the folder of a trained model, beside its weights."""

from pathlib import Path


def history_file(trained: Path) -> Path:
    return trained / "training.json"


def predictions_file(trained: Path, examples: str) -> Path:
    return trained / "predictions" / f"{examples}.jsonl"
