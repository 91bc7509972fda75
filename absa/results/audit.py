"""What `absa.audit` returns."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pandas import DataFrame
from pydantic import AliasChoices, Field

from absa.auditing.findings import AuditRecord, Change, Disagreement, Finding, Reliance
from absa.auditing.verdicts import brief, summary, verdicts
from absa.base.storage import FilePath, save, written
from absa.records import Failure
from absa.report.latex import latex_table
from absa.report.pages.audit import AuditSection, audit_tables, junit
from absa.report.pages.html import Page, notebook_html
from absa.report.tables.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TableRows = list[dict[str, Any]]
_FINDINGS = (
    "kind", "what", "severity", "predictions", "tried", "wrong", "label", "effect", "low", "high",
    "allowed", "problem", "advice", "examples",
)  # fmt: skip
_CHANGES = (
    "kind", "what", "status", "severity_before", "severity", "predictions_before", "predictions",
    "effect_before", "effect",
)  # fmt: skip
_WORDS = (
    "phrase", "label", "texts", "effect", "low", "high", "suspect", "reason", "decides",
    "predictions", "confirmed", "evidence", "within", "inserted", "inserted_low", "inserted_high",
    "hidden", "hidden_low", "hidden_high", "examples",
)  # fmt: skip
_ASPECTS = ("id", "aspect", "label", "own", "others", "risk", "changes", "text")
_DIFFERENCES = (
    "phrase", "label", "texts", "effect", "other_effect", "difference", "low", "high", "relies",
    "suspect",
)  # fmt: skip


@dataclass(frozen=True, repr=False)
class Audit:
    """Whether a model is fit to release, and why. It prints, and displays in a notebook.

    Attributes
    ----------
    passed : bool
        False if a `high` finding is not allowed, or if the audit could not look.
    findings : DataFrame
        The worst first. Each has a `kind` ("shortcut", "bias", "weak slice" or "wrong aspect"),
        a name in `what`, and a `severity` ("high" or "low"). It changes so many `predictions` of
        those `tried`, or for a slice gets them wrong, and `wrong` counts the errors among them.
        `effect` is its size in points, from `low` to `high`. `problem` and `advice` are
        sentences, and `examples` are texts before and after an edit.
    gaps : dict
        What kept the audit from looking, each by a name that `allow` takes.
    changes : DataFrame
        With `against` or `recheck`: each finding's `status` ("gone", "remains" or "new"), and its
        figures before and now.
    performance : dict or None
        With labels: the `accuracy`, `macro_f1` and `confusion` table. With `against` too,
        `against` has both accuracies and their difference: as the texts are, with the shortcuts
        pointing the wrong way, and without them.
    verdicts : list of str
        The decision, the findings and the other results, in sentences.
    words : DataFrame
        A row for each confirmed `phrase` and its `label`. `texts` counts those that have it.
        `effect` is in points of probability, from `low` to `high`. A `suspect` has a `reason`,
        and `decides` so many of its `predictions`. `evidence` names the interventions that
        confirm it, `inserted` and `hidden` are their effects, and `examples` are texts. A word
        that does most of its work in a longer confirmed phrase names it in `within`.
    tested : DataFrame
        The same for every candidate, `confirmed` or not.
    aspects : DataFrame
        For each example with an aspect, what an added opinion does. The highest `risk` is first.
    differences : DataFrame
        With `against`: the phrases that move one model clearly more, and which of the two
        `relies` on each.
    disagreements : DataFrame
        With `against`: the examples on which the predictions differ.
    notes : list of str
        What a reader should know, such as which texts were cut.
    failures : list
        The `position`, `id` and `reason` of each example on which a model failed, as it is or
        edited. A sentence that the audit wrote has the position -1.
    settings : dict
        All that the results depend on.
    """

    # Files that were saved before an audit had a decision call it "findings".
    record: Annotated[AuditRecord, Field(validation_alias=AliasChoices("record", "findings"))]
    kind: Literal["audit"] = field(default="audit")

    @property
    def passed(self) -> bool:
        return self.record.passed

    @property
    def findings(self) -> DataFrame:
        kinds: dict[str, Any] = {
            "predictions": int,
            "tried": int,
            "wrong": "Int64",
            "allowed": bool,
        }
        kinds |= dict.fromkeys(("kind", "what", "severity"), str)
        return DataFrame(self._findings(), columns=_FINDINGS).astype(kinds)

    @property
    def gaps(self) -> dict[str, str]:
        return self.record.gaps

    @property
    def changes(self) -> DataFrame:
        return DataFrame([*map(_change, self.record.changes)], columns=_CHANGES)

    @property
    def performance(self) -> dict[str, Any] | None:
        if self.record.performance is None:
            return None
        compared = self.record.against.accuracies if self.record.against else []
        return asdict(self.record.performance) | {"against": [*map(asdict, compared)]}

    @property
    def verdicts(self) -> list[str]:
        return verdicts(self.record)

    @property
    def notes(self) -> list[str]:
        return self.record.notes

    @property
    def failures(self) -> list[Failure]:
        return self.record.failures

    @property
    def settings(self) -> dict[str, Any]:
        return self.record.settings

    @property
    def words(self) -> DataFrame:
        return _word_frame(self.record.confirmed)

    @property
    def tested(self) -> DataFrame:
        return _word_frame(self.record.tested)

    @property
    def aspects(self) -> DataFrame:
        return DataFrame(self._aspects(), columns=_ASPECTS)

    @property
    def differences(self) -> DataFrame:
        return DataFrame(self._differences(), columns=_DIFFERENCES)

    @property
    def disagreements(self) -> DataFrame:
        return DataFrame(self._disagreements(), columns=[f.name for f in fields(Disagreement)])

    def save(self, path: FilePath) -> None:
        """Write one JSON file, for `absa.load_result`."""
        save(self, path)

    def to_dict(self) -> dict[str, Any]:
        """What `absa audit --json` prints: each attribute, with a frame as a list of rows."""
        return {
            "passed": self.passed,
            "findings": self._findings(),
            "gaps": self.gaps,
            "changes": [*map(_change, self.record.changes)],
            "performance": self.performance,
            "examples": self.record.examples,
            "verdicts": self.verdicts,
            "notes": self.notes,
            "words": [*map(_word, self.record.confirmed)],
            "tested": [*map(_word, self.record.tested)],
            "aspects": self._aspects(),
            "differences": self._differences(),
            "disagreements": self._disagreements(),
            "failures": [*map(asdict, self.failures)],
            "settings": self.settings,
        }

    def tables(self) -> list[Table]:
        return list(audit_tables(self.record))

    def to_latex(self, path: FilePath | None = None) -> str:
        """Tables of the findings, and of each label's confirmed phrases. It needs booktabs."""
        tables = self.tables() or [Table("Audit", " ".join(self.verdicts), ["Phrase"], [])]
        return written("\n".join(map(latex_table, tables)), path)

    def plot(self) -> "Figure":
        """The 25 strongest effects for each label, with their intervals."""
        from absa.report.figures.results import effect_dots

        return effect_dots(self.record)

    def to_html(self, path: FilePath) -> None:
        """Write the report: one file that opens offline."""
        title = f"Audit of {self.record.model}"
        sections = [AuditSection(self.record)]
        Page(title=title, audits=sections, settings=self.settings).write(Path(path))

    def to_junit(self, path: FilePath | None = None) -> str:
        """JUnit XML for a CI server, with a test for each finding. The high ones fail."""
        return written(junit(self.record), path)

    def __str__(self) -> str:
        return summary(self.record)

    def __repr__(self) -> str:
        return f"<Audit. {brief(self.record).strip()}>"

    def _repr_html_(self) -> str:
        return notebook_html(audits=[AuditSection(self.record)])

    def _findings(self) -> TableRows:
        return [_finding(each, each.what in self.record.allowed) for each in self.record.findings]

    def _aspects(self) -> TableRows:
        cases = self.record.aspects.cases if self.record.aspects else []
        every = (vars(case.quote) | vars(case) for case in cases)
        return [{column: row[column] for column in _ASPECTS} for row in every]

    def _differences(self) -> TableRows:
        rows = []
        for each in self.record.against.contrasts if self.record.against else ():
            gap = each.difference
            relies = "both" if all(each.confirmed) else "model" if each.confirmed[0] else "against"
            effects = (each.effect.mean, each.other_effect.mean, gap.mean, gap.low, gap.high)
            values = (each.phrase, each.label, each.texts, *effects, relies, bool(each.reason))
            rows.append(dict(zip(_DIFFERENCES, values, strict=True)))
        return rows

    def _disagreements(self) -> TableRows:
        return [*map(asdict, self.record.against.disagreements if self.record.against else ())]


def _finding(each: Finding, allowed: bool) -> dict[str, Any]:
    effect = {"effect": each.effect.mean, "low": each.effect.low, "high": each.effect.high}
    row = vars(each) | effect | {"allowed": allowed, "examples": [*map(asdict, each.cases)]}
    return {column: row[column] for column in _FINDINGS}


def _change(each: Change) -> dict[str, Any]:
    before, after = each.before, each.after
    values = (
        *(after.kind, after.what, each.status, before.severity, after.severity),
        *(before.predictions, after.predictions, before.effect.mean, after.effect.mean),
    )
    return dict(zip(_CHANGES, values, strict=True))


def _word(each: Reliance) -> dict[str, Any]:
    effect, inserted, hidden = (
        (x.mean, x.low, x.high) for x in (each.effect, each.inserting, each.hiding)
    )
    values = (
        *(each.phrase, each.label, each.texts, *effect),
        *(bool(each.reason), each.reason, each.decides, each.predictions),
        *(bool(each.evidence), " and ".join(each.evidence), each.within, *inserted, *hidden),
        [quote.text for quote in each.quotes],
    )
    return dict(zip(_WORDS, values, strict=True))


def _word_frame(rows: list[Reliance]) -> DataFrame:
    """The types are set so that an empty frame can be filtered too."""
    kinds = {"texts": int, "suspect": bool, "confirmed": bool, "phrase": str, "label": str}
    kinds |= dict.fromkeys(("effect", "low", "high"), float)
    return DataFrame([*map(_word, rows)], columns=_WORDS).astype(kinds)
