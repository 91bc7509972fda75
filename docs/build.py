"""This script writes the API page from the docstrings. It is also the hook that MkDocs runs."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

import absa

ROOT = Path(__file__).resolve().parents[1]
# The site keeps the repository's layout, so that one link works in both.
_PUBLISHED = (
    "*.md", "LICENSE", "CITATION.cff", "docs/**/*.md", "docs/images/*", "plots/*",
    "studies/*/plots/*", "published/*.md", "benchmarks/results/*", "absa/asw/rule_table.py",
)  # fmt: skip
_NAMES = (
    "load", "read", "opinions", "explain", "evaluate", "audit", "rebalance", "repair", "shortcuts",
    "load_result", "Model", "Example", "Opinions", "Opinion", "Explanations", "Explanation",
    "Evaluation", "Case", "Audit", "RepairedModel", "AbsaError",
)  # fmt: skip
_ITEM = re.compile(r"^(\S.*)\n((?: .*\n)*)", re.MULTILINE)
_INTRODUCTION = """# API reference

`make docs` writes this page from the docstrings, so `help(absa.explain)` says the same. Each
command has the keywords of its function as flags, which `absa explain --help` lists. The
[glossary](glossary.md) defines the terms."""


def on_files(files: Files, config: MkDocsConfig) -> Files:
    theme = [file for file in files if file.src_dir != config.docs_dir]
    paths = sorted(path.relative_to(ROOT) for pattern in _PUBLISHED for path in ROOT.glob(pattern))
    own = [File(str(path), str(ROOT), config.site_dir, config.use_directory_urls) for path in paths]
    return Files([*theme, *own])


def api_page() -> str:
    links = ", ".join(f"[`{name}`](#absa{name.lower()})" for name in _NAMES)
    parts = [part for name in _NAMES for part in _entry(name, getattr(absa, name))]
    return "\n\n".join([_INTRODUCTION, links, *parts]) + "\n"


def _entry(name: str, thing: Any) -> Iterator[str]:
    yield f"## absa.{name}"
    if inspect.isfunction(thing):
        yield f"`absa.{name}{_signature(thing)}`"
    yield from _sections(thing)
    for member, function in vars(thing).items():
        if inspect.isfunction(function) and function.__doc__ and not member.startswith("_"):
            yield f"### {name}.{member}\n\n`{member}{_signature(function)}`"
            yield from _sections(function)


def _signature(function: Any) -> str:
    given = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return str(inspect.Signature(plain))


def _sections(thing: Any) -> Iterator[str]:
    """Yield the sections of a docstring in NumPy's style, as Markdown."""
    summary, *rest = re.split(r"\n(\w+)\n-+\n", inspect.getdoc(thing) or "")
    yield summary.strip()
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        if title == "Examples":
            yield f"```pycon\n{body.strip().replace('  # doctest: +SKIP', '')}\n```"
            continue
        items = [(head, " ".join(text.split())) for head, text in _ITEM.findall(body + "\n")]
        if title in ("Returns", "Raises"):
            yield " ".join(f"**{title}** `{head}`. {text}" for head, text in items)
            continue
        rows = [f"| {title[:-1]} | Type | Meaning |", "|---|---|---|"]
        for head, text in items:
            names, _, kind = head.partition(" : ")
            rows.append(f"| `{names.replace(', ', '`, `')}` | {kind} | {text} |")
        yield "\n".join(rows)


if __name__ == "__main__":
    (ROOT / "docs/api.md").write_text(api_page(), encoding="utf-8")
