"""When two spellings are one label. A number is never taken to mean a sentiment."""

import re
from collections.abc import Mapping
from unicodedata import normalize

_IN_FULL = {"pos": "positive", "neg": "negative", "neu": "neutral"}


def label_key(label: str) -> str:
    """Equal for `Positive` and `pos`, and for `1` and a spreadsheet's `1.0`."""
    key = re.sub(r"^(-?\d+)\.0+$", r"\1", normalize("NFKC", label).strip().lower())
    return _IN_FULL.get(key, key)


def mapped_label(label: str | None, label_map: Mapping[str, str]) -> str | None:
    """A label that is mapped to the empty string is no label."""
    key = label_key(label or "")
    renamed = {label_key(old): label_key(new) for old, new in label_map.items()}
    return renamed.get(key, key) or None
