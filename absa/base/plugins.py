"""Import a user's own function by its path, and check it."""

import inspect
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from typing import Any

from absa.base.errors import AbsaError
from absa.base.folders import file_digest


def imported(path: str) -> Callable[..., Any]:
    module, _, name = path.rpartition(".")
    try:
        function: Callable[..., Any] = getattr(import_module(module), name)
    except Exception as error:
        raise AbsaError(
            f"'{path}' cannot be imported: {error}. The command looks in the current folder too, "
            "and a study beside its scripts, as in code/stages."
        ) from error
    if not callable(function):
        raise AbsaError(f"'{path}' is not a function.")
    return function


def check_parameters(
    function: Callable[..., Any], what: str, *names: str, optional: Collection[str] = ()
) -> list[str]:
    """Check that a function can be called with `names`, and return the `optional` ones it has."""
    try:
        signature = inspect.signature(function)
        taken = [name for name in optional if name in signature.parameters]
        signature.bind(*names, **dict.fromkeys(taken))
    except (TypeError, ValueError) as error:
        raise AbsaError(f"{what} must be a function of ({', '.join(names)}): {error}.") from None
    return taken


def source_digest(path: str) -> list[str]:
    """Digest each Python file in a function's folder, so that an edit to a helper counts too."""
    folder = Path(inspect.getfile(inspect.getmodule(imported(path)) or imported(path))).parent
    return [file_digest(file) for file in sorted(folder.glob("*.py"))]
