"""Write the HTML report as one file that needs nothing else, and its parts for a notebook."""

import base64
import json
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from absa.base.storage import replacing
from absa.report.shading import SHADES, baselines_last, pieces
from absa.report.tables.table import Picture, Table

if TYPE_CHECKING:
    from absa.report.pages.audit import AuditSection
    from absa.results.explanation import Explanation

# The explanations of one example, by each method.
SideBySide = Sequence["Explanation"]
_IN_NOTEBOOK = 25
# Further examples are compressed, in bundles that the page opens after it has loaded.
_IN_PLAIN_HTML = 200
_BUNDLE = 200


@dataclass(frozen=True, kw_only=True)
class Page:
    title: str
    notes: Sequence[str] = ()
    findings: Sequence[str] = ()
    # PNG files that sum up all the tables, by their captions.
    figures: Mapping[str, bytes] = field(default_factory=dict)
    tables: Sequence[Table | Picture] = ()
    # By the name of their set, which is shown if there are several.
    cases: Mapping[str, Sequence[SideBySide]] = field(default_factory=dict)
    audits: Sequence["AuditSection"] = ()
    settings: Mapping[str, Any]

    def write(self, path: Path) -> None:
        labels = {case[0].label for cases in self.cases.values() for case in cases}
        everything = [(case, group) for group, cases in self.cases.items() for case in cases]
        html = (
            _templates()
            .get_template("page.html")
            .render(
                page=self,
                labels=sorted(labels),
                plain=everything[:_IN_PLAIN_HTML],
                packed=_packed(everything[_IN_PLAIN_HTML:]),
                settings=json.dumps(self.settings, indent=2, ensure_ascii=False),
            )
        )
        with replacing(path) as draft:
            draft.write_text(html, encoding="utf-8")


def _packed(cases: Sequence[tuple[SideBySide, str]]) -> Iterator[tuple[list[Any], str]]:
    """Yield what the filters need of each bundle's examples, and their compressed HTML."""
    parts: Any = _templates().get_template("parts.html").module
    for start in range(0, len(cases), _BUNDLE):
        bundle = cases[start : start + _BUNDLE]
        html = json.dumps([parts.example(case, group) for case, group in bundle])
        index = [
            [group, first.label, " ".join(traits(case)), first.id, first.aspect or "", first.text]
            for case, group in bundle
            for first in case[:1]
        ]
        yield index, _base64(zlib.compress(html.encode()))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def notebook_html(
    *,
    notes: Sequence[str] = (),
    findings: Sequence[str] = (),
    tables: Sequence[Table] = (),
    cases: Sequence[SideBySide] = (),
    audits: Sequence["AuditSection"] = (),
) -> str:
    return (
        _templates()
        .get_template("notebook.html")
        .render(
            notes=notes,
            findings=findings,
            tables=tables,
            audits=audits,
            cases=cases[:_IN_NOTEBOOK],
            more=max(len(cases) - _IN_NOTEBOOK, 0),
        )
    )


def traits(case: SideBySide) -> list[str]:
    """Return the names of the page's filters that an example passes."""
    first = case[0]
    # Random scores disagree with everything, so they do not count.
    chosen = [set(each.rationale) for each in case if not each.method.startswith("random")]
    human = {word for rationale in first.human_rationales for word in rationale}
    found = []
    if first.gold_label not in (None, first.label):
        found.append("wrong")
    if any(2 * len(a & b) < len(a | b) for a, b in combinations(chosen, 2)):
        found.append("methods")
    if human and any(not words & human for words in chosen):
        found.append("human")
    return found


def _marked(explanation: "Explanation", human: Collection[int] | None = None) -> Markup:
    """Mark the text up with the method's scores, or with a human rationale in their place."""
    parts = []
    for piece in pieces(explanation):
        text = str(escape(piece.text))
        tag = "u" if piece.chosen else "span"
        if piece.word is None:
            parts.append(text)
        elif human is not None:
            parts.append(f'<u class="marked">{text}</u>' if piece.word in human else text)
        elif piece.score is None:
            parts.append(f'<s title="not seen by the model">{text}</s>')
        else:
            parts.append(f'<{tag} class="{piece.shade}" title="{piece.score:.3g}">{text}</{tag}>')
    return Markup("".join(parts))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        base64=_base64, marked=_marked, traits=traits, baselines_last=baselines_last, shades=SHADES
    )
    return environment
