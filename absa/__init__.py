"""Which words does a sentiment classifier rely on, and can that explanation be trusted?

The names in `__all__` are the public surface. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from absa.api import AbsaError, Example, read

__all__ = ["AbsaError", "Example", "read"]


def __getattr__(name: str) -> Any:
    # On first use, so that a stage or `absa --help` loads only what it needs.
    if name in __all__:
        return getattr(import_module("absa.api"), name)
    raise AttributeError(f"module 'absa' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
