"""Which column of a table, or key of a JSON object, holds which field."""

import re
from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

from absa.base.errors import AbsaError, suggest

# A field's own name wins over these. "category" is not an aspect: it is often the product's.
SYNONYMS: dict[str, tuple[str, ...]] = {
    "text": (
        "review", "sentence", "comment", "content", "body", "tweet", "document", "feedback",
        "reviews", "sentences", "texts", "reviewtext", "reviewbody", "texta", "文本", "评论",
    ),
    "label": ("sentiment", "polarity", "class", "labels", "sentimentlabel", "标签", "情感"),
    "aspect": ("aspectterm", "aspectcategory"),
    "target": (),
    "rationale": ("rationales",),
    "domain": (),
    "id": (),
}  # fmt: skip
_FLAG = "--column {field}=NAME (`columns` in Python and params.yaml)"


def column_key(name: str) -> str:
    return re.sub(r"[\s_-]", "", normalize("NFKC", name)).casefold()


class Columns:
    """`chosen` names the columns of some fields. An empty name leaves a field unread."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        for field in chosen:
            if field not in SYNONYMS:
                raise AbsaError(f"there is no field '{field}'. {suggest(field, SYNONYMS)}")
        self._chosen = chosen
        self._taken = {column_key(name) for name in chosen.values()}

    def fit(self, header: Iterable[str]) -> int:
        """How many fields a row would give as the header; 0 without the text."""
        cells = list(header)
        found = [field for field in SYNONYMS if self._candidates(field, cells)]
        return len(found) if "text" in found else 0

    def places(self, header: Sequence[str], where: str) -> dict[str, int]:
        places = {}
        for field in SYNONYMS:
            found = self._candidates(field, header)
            flag = _FLAG.format(field=field)
            if len(found) > 1:
                first, second = (header[place].strip() for place in found[:2])
                mend = (
                    "Rename one."
                    if column_key(first) == column_key(second)
                    else f"Choose with {flag}."
                )
                raise AbsaError(
                    f"{where}: '{first}' and '{second}' could both be the {field}. {mend}"
                )
            if found:
                places[field] = found[0]
            elif field == "text" or self._chosen.get(field):
                names = ", ".join(name.strip()[:40] for name in header[:20])
                raise AbsaError(
                    f"{where} has no column '{self._chosen.get(field) or field}'. It has: {names}. "
                    f"Name the right one with {flag}, or add a header."
                )
        return places

    def _candidates(self, field: str, header: Sequence[str]) -> list[int]:
        keys = [column_key(name) for name in header]
        if field in self._chosen:
            return [
                i for i, key in enumerate(keys) if key and key == column_key(self._chosen[field])
            ]
        free = [(i, key) for i, key in enumerate(keys) if key not in self._taken]
        own = [i for i, key in free if key == field]
        return own or [i for i, key in free if key in SYNONYMS[field]]


def describe_columns(header: Sequence[str], places: Mapping[str, int]) -> list[str]:
    """A line on the columns that were read under another name, or not read at all."""
    parts = [
        f"the {field} is read from '{header[place].strip()}'"
        for field, place in places.items()
        if column_key(header[place]) != field
    ]
    unread = [n.strip() for i, n in enumerate(header) if n.strip() and i not in places.values()]
    if unread:
        parts.append(f"not read: {', '.join(unread)}")
    return ["; ".join(parts)] if parts else []
