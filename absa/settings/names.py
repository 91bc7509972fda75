"""The grammar of method and condition names, such as `lime+asw` and `keep-lime-25`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

CONTROL = "random"
HUMAN_SOURCES = ("human", "union")
MATCHED = "random-as-"


@dataclass(frozen=True)
class MethodName:
    base: str
    # None: no aggregation. Empty: the default extractor.
    extractor: str | None = None


def parse_method(name: str) -> MethodName:
    base, plus, suffix = name.partition("+")
    if not plus:
        return MethodName(base)
    match = re.fullmatch(r"asw(?:\.(.+))?", suffix)
    if match is None:
        raise ValueError(f"unknown method '{name}'. Write {base}+asw or {base}+asw.EXTRACTOR")
    return MethodName(base, match[1] or "")


def is_import_path(name: str) -> bool:
    """As `module.function`, which names a user's own method or measure."""
    return "." in name and all(part.isidentifier() for part in name.split("."))


def baselines(method: str, among: Iterable[str] = ()) -> dict[str, str]:
    """What a method is set against, by role. Random scores, aggregated, show the groups' part.

    Where one method is aggregated in several ways `among` these, the first by name is a baseline.
    """
    base, plus, suffix = method.partition("+")
    named = {"random": CONTROL}
    if plus:
        named |= {"plain": base, "random_asw": f"{CONTROL}+{suffix}"}
        named["other_asw"] = min(name for name in (method, *among) if name.startswith(f"{base}+"))
    return {role: name for role, name in named.items() if name != method}


def with_controls(methods: Sequence[str]) -> list[str]:
    aggregated = (baselines(name).get("random_asw", name) for name in methods)
    return list(dict.fromkeys([*methods, *aggregated, CONTROL]))


@dataclass(frozen=True)
class Condition:
    name: str
    # full, none, keep, drop, pattern or recursive.
    action: str
    # One of HUMAN_SOURCES, when people chose the words.
    human: str | None = None
    method: str | None = None
    thousandths: int | None = None
    selector: str | None = None
    # Random words, as many in each text as the method or people chose.
    matched: bool = False

    @property
    def needs_scores(self) -> bool:
        """Whether its masks come from the saliency stage; random ones need no model."""
        return self.method not in (None, CONTROL) or self.selector is not None


def parse_condition(name: str) -> Condition:
    if name in ("full", "none"):
        return Condition(name, name)
    action, _, rest = name.partition("-")
    condition = _choice(Condition(name, action, matched=rest.startswith(MATCHED)), rest)
    if condition is None or action not in ("keep", "drop", "pattern", "recursive"):
        raise ValueError(
            f"unknown condition '{name}'. Write full or none, or write keep- or drop- followed by "
            "human, union, or a method and a percentage, as in keep-lime-25"
        )
    if action == "recursive" and (
        condition.matched or condition.thousandths is None or not condition.needs_scores
    ):
        raise ValueError(
            f"'{name}' cannot be explained again: recursive- takes a method other than random "
            "and a percentage, as in recursive-lime-25"
        )
    return condition


def _choice(condition: Condition, words: str) -> Condition | None:
    """The condition with what `words` says of the words that it chooses."""
    words = words.removeprefix(MATCHED)
    if words in HUMAN_SOURCES:
        return replace(condition, human=words)
    method, _, length = words.rpartition("-")
    is_percentage = re.fullmatch(r"100|[1-9]?[0-9](\.[1-9])?", length)
    if not method or not (is_percentage or length.isidentifier()):
        return None
    parse_method(method)
    if is_percentage:
        return replace(condition, method=method, thousandths=round(float(length) * 10))
    return replace(condition, method=method, selector=length)
