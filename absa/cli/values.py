"""The values of flags: lists and pairs."""

from argparse import ArgumentTypeError


def listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' needs an = sign")
    return left.strip(), right.strip()


def pairs(text: str) -> list[tuple[str, str]]:
    return [pair(part) for part in listed(text)]
