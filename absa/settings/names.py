"""The grammar of method and condition names, such as `lime+asw` and `keep-lime-25`."""

import re
from dataclasses import dataclass

from absa.base.errors import suggest

BASE_METHODS = (
    "random", "gradient", "lime", "integrated-gradients", "attention", "occlusion", "kernel-shap",
)  # fmt: skip
HUMAN_SOURCES = ("human", "union")


@dataclass(frozen=True)
class Method:
    base: str
    # None: no aggregation. Empty: the default extractor.
    extractor: str | None = None


def parse_method(name: str) -> Method:
    base, plus, suffix = name.partition("+")
    if base not in BASE_METHODS:
        raise ValueError(f"unknown method '{base}'. {suggest(base, BASE_METHODS)}")
    if not plus:
        return Method(base)
    match = re.fullmatch(r"asw(?:\.(.+))?", suffix)
    if match is None:
        raise ValueError(f"unknown method '{name}'. Write {base}+asw or {base}+asw.EXTRACTOR")
    return Method(base, match[1] or "")


@dataclass(frozen=True)
class Condition:
    name: str
    # full, none, keep, drop or pattern.
    action: str
    # One of HUMAN_SOURCES, when people chose the words.
    human: str | None = None
    method: str | None = None
    thousandths: int | None = None
    selector: str | None = None

    @property
    def needs_scores(self) -> bool:
        """Whether its masks come from the saliency stage; random ones need no model."""
        return self.method not in (None, "random")


def parse_condition(name: str) -> Condition:
    if name in ("full", "none"):
        return Condition(name, name)
    action, _, rest = name.partition("-")
    method, _, length = rest.rpartition("-")
    if action in ("keep", "drop", "pattern"):
        if rest in HUMAN_SOURCES:
            return Condition(name, action, human=rest)
        if method and re.fullmatch(r"100|[1-9]?[0-9](\.[1-9])?", length):
            parse_method(method)
            return Condition(name, action, method=method, thousandths=round(float(length) * 10))
        if method and length.isidentifier():
            parse_method(method)
            return Condition(name, action, method=method, selector=length)
    raise ValueError(
        f"unknown condition '{name}'. Write full, none, or keep- or drop- and then human, union "
        "or a method and a percentage, as in keep-lime-25"
    )
