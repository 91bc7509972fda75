"""Locate the package's files and the user's cache, and digest files."""

import hashlib
import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has them here, laid out as they are at the root of a checkout.
_IN_WHEEL = PACKAGE / "pipeline"
BUNDLE = _IN_WHEEL if _IN_WHEEL.is_dir() else PACKAGE.parent
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def cache_folder() -> Path:
    chosen = os.environ.get("ABSA_CACHE_DIR")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("absa")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_digests(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of each file under a folder, by relative path."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in files}


def checkpoints_beside(result: Path) -> Path:
    """Return a job's folder for checkpoints, which the store keeps until the job has finished."""
    return result.with_name("checkpoints")
