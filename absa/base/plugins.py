"""A user's own function, named by its import path."""

import inspect
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from absa.base.cache import file_digest
from absa.base.errors import AbsaError


def imported(path: str) -> Callable[..., Any]:
    module, _, name = path.rpartition(".")
    try:
        function: Callable[..., Any] = getattr(import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise AbsaError(
            f"'{path}' cannot be imported: {error}. A study finds its own modules in stages/, "
            "beside its scripts."
        ) from error
    if not callable(function):
        raise AbsaError(f"'{path}' is not a function.")
    return function


def source_digest(path: str) -> list[str]:
    """Of its file and that file's neighbours, so that an edit to a helper counts too."""
    folder = Path(inspect.getfile(inspect.getmodule(imported(path)) or imported(path))).parent
    return [file_digest(file) for file in sorted(folder.glob("*.py"))]
