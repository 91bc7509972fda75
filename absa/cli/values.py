"""The values of flags: lists and pairs."""

from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any


def listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' needs an = sign")
    return left.strip(), right.strip()


def pairs(text: str) -> list[tuple[str, str]]:
    return [pair(part) for part in listed(text)]


class Listed(Action):
    """Values after commas, after spaces or after the flag again. `const` converts each."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, flag: str | None = None
    ) -> None:
        parts = listed(values if isinstance(values, str) else ",".join(values))
        try:
            new = [*map(self.const or str, parts)]
        except ValueError:
            raise ArgumentError(self, f"'{values}' is not a list of numbers") from None
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest) or ()), *new])
