"""Decide which column of a table, or key of a JSON object, holds which field."""

import re
from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

from absa.base.errors import AbsaError, suggest
from absa.data.checks import name_a_few, shortened

# A field's own name wins over these. "category" is not an aspect: it is often the product's.
SYNONYMS: dict[str, tuple[str, ...]] = {
    "text": (
        "review", "sentence", "comment", "content", "body", "tweet", "document", "feedback",
        "reviews", "sentences", "texts", "reviewtext", "reviewbody", "texta", "文本", "评论",
    ),
    "label": ("sentiment", "polarity", "class", "labels", "sentimentlabel", "标签", "情感"),
    "aspect": ("aspectterm", "aspectcategory"),
    "target": (),
    "rationale": ("rationales", "selectedtext", "opinionphrase", "polarexpression"),
    "domain": (),
    "id": (),
    "start": (),
    "end": (),
    "ordinal": (),
}  # fmt: skip
# The target's offsets are found only in pairs, and beside an aspect or a target.
_OFFSETS = [
    (prefix + start + suffix, prefix + end + suffix)
    for prefix in ("target", "aspect", "term", "aspectterm", "", "char")
    for start, end in (("from", "to"), ("start", "end"), ("begin", "end"))
    for suffix in ("", "offset", "char")
]
# A cell that is tried as a name may be a text of any length.
_LONGEST_NAME = 1000
_FLAG = "--column {field}=NAME (`columns` in Python and params.yaml)"


def column_key(name: str) -> str:
    return re.sub(r"[\s_-]", "", normalize("NFKC", name[:_LONGEST_NAME])).casefold()


class Columns:
    """Matches a header to fields. `chosen` has the user's columns; an empty one is not read."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        for field in chosen:
            if field not in SYNONYMS:
                raise AbsaError(f"there is no field '{field}'. {suggest(field, SYNONYMS)}")
        self.chosen = chosen
        self._taken = {column_key(name) for name in chosen.values()}

    def count_fields(self, header: Iterable[str]) -> int:
        """Count the fields that a header names. Return 0 if the text is not among them."""
        keys = [column_key(name) for name in header]
        found = [field for field in SYNONYMS if self._candidates(field, keys)]
        return len(found) if "text" in found else 0

    def names_a_field(self, header: Iterable[str], fields: Iterable[str] = SYNONYMS) -> bool:
        keys = [column_key(name) for name in header]
        return any(self._candidates(field, keys) for field in fields)

    def places(self, header: Sequence[str], where: str) -> dict[str, int]:
        """Return the index of each field's column, and refuse a header that leaves it unclear."""
        places, keys = {}, [column_key(name) for name in header]
        for field in SYNONYMS:
            found = self._candidates(field, keys)
            flag = _FLAG.format(field=field)
            if len(found) > 1:
                first, second = (shortened(header[place].strip()) for place in found[:2])
                hint = (
                    "Rename one."
                    if column_key(first) == column_key(second)
                    else f"Choose with {flag}."
                )
                raise AbsaError(
                    f"{where}: '{first}' and '{second}' could both be the {field}. {hint}"
                )
            if found:
                places[field] = found[0]
            elif field == "text" or self.chosen.get(field):
                names = name_a_few(map(str.strip, header), 20)
                raise AbsaError(
                    f"{where} has no column '{self.chosen.get(field) or field}'. It has: {names}. "
                    f"Name the right one with {flag}, or add a header. Without a header, "
                    "NAME is the column's number."
                )
        if ("start" in places) != ("end" in places):
            raise AbsaError(f"{where}: name the columns of both the start and the end.")
        return places | self._offsets(header, places)

    def is_chosen(self, field: str) -> bool:
        """Say whether the user has named this field's column, or asked not to read it."""
        return field in self.chosen

    def _offsets(self, header: Sequence[str], places: Mapping[str, int]) -> dict[str, int]:
        free = {column_key(name): i for i, name in enumerate(header) if i not in places.values()}
        if free.keys() >= {"span", "ordinal"} and not self.is_chosen("ordinal"):
            # As in SetFit's tables, where the ordinal says which occurrence of the span is meant.
            unnamed = [f for f in ("aspect", "target") if f not in places and not self.is_chosen(f)]
            return dict.fromkeys(unnamed, free["span"]) | {"ordinal": free["ordinal"]}
        pair = next((pair for pair in _OFFSETS if free.keys() >= set(pair)), None)
        if pair is None or self.is_chosen("start") or self.is_chosen("end"):
            return {}
        found = {"start": free[pair[0]], "end": free[pair[1]]}
        if "aspect" in places or "target" in places:
            return found
        # With no offsets beside it, a "term" may be a school's.
        is_aspect = "term" in free and not self.is_chosen("aspect")
        return found | {"aspect": free["term"]} if is_aspect else {}

    def _candidates(self, field: str, keys: Sequence[str]) -> list[int]:
        if field in self.chosen:
            return [
                i for i, key in enumerate(keys) if key and key == column_key(self.chosen[field])
            ]
        if field in ("start", "end", "ordinal"):
            return []
        free = [(i, key) for i, key in enumerate(keys) if key not in self._taken]
        own = [i for i, key in free if key == field]
        return own or [i for i, key in free if key in SYNONYMS[field]]
