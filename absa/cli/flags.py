"""This module makes flags from declared options, and parses lists and pairs."""

from argparse import (
    Action,
    ArgumentError,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    _ActionsContainer,
)
from collections.abc import Container
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from absa.settings.section import Section


def add_options(
    group: _ActionsContainer, declared: type[Section], only: Container[str] | None = None
) -> None:
    """Add a flag for each field that is declared with `option`."""
    for name, field in declared.model_fields.items():
        if field.description and (only is None or name in only):
            about = field.description.replace("%", "%%")
            if field.default is not None and field.default is not False:
                about += f" (default: {field.default})"
            group.add_argument(flag_of(name), default=None, help=about, **_parsing(field))


def given_options(arguments: Namespace, declared: type[Section]) -> dict[str, Any]:
    """Return the declared options that were given as flags. The others keep their defaults."""
    values = {name: getattr(arguments, name, None) for name in declared.model_fields}
    return {name: value for name, value in values.items() if value is not None}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def _parsing(field: FieldInfo) -> dict[str, Any]:
    """Return the keywords with which `add_argument` parses a value of the field's type."""
    kind, metavar = _bare_type(field.annotation), field.title
    origin, items = get_origin(kind), get_args(kind)
    if kind is bool:
        return {"action": "store_true" if field.default is False else BooleanOptionalAction}
    if origin is Literal:
        return {"choices": items}
    if origin is list:
        return {"action": Listed, "const": _bare_type(items[0]), "metavar": metavar}
    if origin is tuple and ... in items:
        return {"type": split_at_commas, "metavar": metavar}
    if origin is tuple:
        names = tuple(metavar.split()) if metavar else None
        return {"type": items[0], "nargs": len(items), "metavar": names}
    return {"type": str if kind is Any else kind, "metavar": metavar}


def _bare_type(annotation: Any) -> Any:
    """Return a type without its bounds, and without `| None`."""
    while get_origin(annotation) in (Annotated, Union, UnionType):
        annotation = get_args(annotation)[0]
    return annotation


def split_at_commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' needs an = sign")
    return left.strip(), right.strip()


def pairs(text: str) -> list[tuple[str, str]]:
    return [pair(part) for part in split_at_commas(text)]


class Listed(Action):
    """Collect values after commas, spaces or the flag again, and convert each with `const`."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, flag: str | None = None
    ) -> None:
        parts = split_at_commas(values if isinstance(values, str) else ",".join(values))
        try:
            new = [*map(self.const or str, parts)]
        except ValueError:
            raise ArgumentError(self, f"'{values}' is not a list of numbers") from None
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest) or ()), *new])
