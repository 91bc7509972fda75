"""The pipeline's files and the bundled corpus, in a wheel or in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has them here, laid out as they are at the root of a checkout.
_IN_WHEEL = PACKAGE / "pipeline"
BUNDLE = _IN_WHEEL if _IN_WHEEL.is_dir() else PACKAGE.parent
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
