"""Find the code that a job runs, by reading the import statements."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Their versions can change a result.
_LIBRARIES = ("captum", "lime", "numpy", "peft", "scipy", "tokenizers", "torch", "transformers")


def imported_files(script: Path, root: Path = ROOT) -> set[Path]:
    """Return a file, and every file under `root` that it imports, however indirectly."""
    found = set()
    waiting = [script]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            names = _imports(ast.parse(path.read_bytes()))
            waiting += [file for name in names for file in _files(name, root)]
    return found


@cache
def code_digest(module: str, root: Path = ROOT) -> str:
    """Return a digest of what a module and its imports do, without their comments or layout."""
    digest = hashlib.sha256()
    for path in sorted(imported_files(root / f"{module.replace('.', '/')}.py", root)):
        tree = ast.parse(path.read_bytes())
        for node in ast.walk(tree):
            documented = (ast.Module, ast.ClassDef, ast.FunctionDef)
            if isinstance(node, documented) and ast.get_docstring(node) is not None:
                del node.body[0]
        digest.update(ast.dump(tree).encode())
    for library in _LIBRARIES:
        # Without the build, as in 2.13.0+cpu: like the device, that is no part of a job.
        digest.update(metadata.version(library).partition("+")[0].encode())
    return digest.hexdigest()


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _files(name: str, root: Path) -> Iterator[Path]:
    """Find the modules along a dotted name. An `__init__` holds no code that a job runs."""
    path = root
    for part in name.split("."):
        path /= part
        if path.with_suffix(".py").is_file():
            yield path.with_suffix(".py")
