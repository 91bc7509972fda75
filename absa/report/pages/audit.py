"""An audit's tables, its page, and its report for a CI server."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from absa.auditing import verdicts
from absa.auditing.effects import Effect
from absa.auditing.findings import AuditRecord, Finding, Reliance
from absa.auditing.verdicts import counted, decisions, points
from absa.base.terminal import printable
from absa.evaluation.verdicts import join_with_and
from absa.records import Span
from absa.report.tables.table import Table

EFFECTS = (
    "Effects are points of the label's probability over neutral words, with 95% intervals: when "
    "the phrase is inserted into passages that lack it, and where it occurs, by hiding it."
)
_KINDS = {
    "shortcut": "It goes by words that are no opinion:",
    "bias": "Its answer changes with who is mentioned, by",
    "weak slice": "It is often wrong on",
    "wrong aspect": "It is swayed by opinions about",
}


def suspicion(each: Reliance) -> str:
    return f"{each.reason}; {decisions(each)}" if each.reason else ""


def audit_tables(record: AuditRecord) -> Iterator[Table]:
    yield from figure_tables(record)
    for label in record.labels:
        rows = [
            [e.phrase, str(e.texts), points(e.inserting), points(e.hiding), suspicion(e)]
            for e in record.confirmed
            if e.label == label
        ]
        if rows:
            header = ["Phrase", "Texts", "Inserted", "Where it occurs", "Suspect"]
            yield Table(f"What speaks for {label}", EFFECTS, header, rows)
    yield from contrast_tables(record)


def figure_tables(record: AuditRecord) -> Iterator[Table]:
    """Yield the confusion table, and the figures of the findings or of how they changed."""
    if found := record.performance:
        yield Table(
            "Answers by true label",
            "Each row counts the answers to the examples that have one label.",
            ["True label", *found.confusion],
            [[gold, *map(str, row.values())] for gold, row in found.confusion.items()],
        )
    caption = (
        "The predictions that each changes, or for a weak slice gets wrong, and its size in points "
        "of probability or accuracy, with a 95% interval."
    )
    if record.changes:
        before = record.against.other if record.against else "Before"
        yield Table(
            "What has changed",
            caption,
            ["Finding", "Kind", "Status", before, record.model],
            [
                [c.after.what, c.after.kind, c.status, *map(_figures, (c.before, c.after))]
                for c in record.changes
            ],
        )
    elif record.findings:
        rows = [[each.what, each.kind, _figures(each)] for each in record.findings]
        yield Table("The findings in figures", caption, ["Finding", "Kind", "Figures"], rows)


def _figures(finding: Finding) -> str:
    severity = "" if finding.severity == "gone" else f"{finding.severity}: "
    count = f"{finding.predictions:,} of {finding.tried:,}; " if finding.tried else ""
    return f"{severity}{count}{points(finding.effect)} points"


def contrast_tables(record: AuditRecord) -> Iterator[Table]:
    if record.against and record.against.contrasts:
        yield Table(
            "What moves one model more",
            f"Points of probability in the same trials. The first is {record.model}, and the "
            f"second is {record.against.other}. In the difference, an effect below 0 counts as 0.",
            ["Phrase", "Label", "Trials", "First", "Second", "Difference", "Suspect"],
            [
                [
                    each.phrase,
                    each.label,
                    each.intervention,
                    *map(points, (each.effect, each.other_effect, each.difference)),
                    each.reason,
                ]
                for each in record.against.contrasts
            ],
        )


def junit(record: AuditRecord) -> str:
    """Return JUnit XML with a test for each finding and gap, and one for the decision."""
    suite = Element("testsuite", name=_xml(f"audit of {record.model}"))

    def add(kind: str, name: str, outcome: str, message: str, text: str = "") -> None:
        case = SubElement(suite, "testcase", classname=f"absa.{kind}", name=_xml(name))
        if outcome:
            SubElement(case, outcome, message=_xml(message)).text = _xml(text)
        else:
            SubElement(case, "system-out").text = _xml(message)

    outcome = "" if record.passed else "failure"
    add("audit", "decision", outcome, verdicts.decision(record), verdicts.summary(record))
    for name, sentence in record.gaps.items():
        add("incomplete", name, "skipped" if name in record.allowed else "error", sentence)
    for each in record.findings:
        outcome = ""
        if each.severity == "high":
            outcome = "skipped" if each.what in record.allowed else "failure"
        add(each.kind.replace(" ", "_"), each.what, outcome, each.problem, each.advice)
    for change in record.changes:
        if change.status == "gone":
            add(change.after.kind.replace(" ", "_"), change.after.what, "", "It is gone.")
    suite.set("tests", str(len(suite)))
    for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
    suites = Element("testsuites")
    suites.append(suite)
    indent(suites)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(suites, encoding="unicode")}\n'


def _xml(text: str) -> str:
    """Write out the characters that XML can't hold."""
    return printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


def _overview(findings: Sequence[Finding]) -> Iterator[str]:
    for kind in dict.fromkeys(each.kind for each in findings):
        names = [each.what for each in findings if each.kind == kind]
        if kind == "shortcut":
            names = [f'"{name}"' for name in names]
        yield f"{_KINDS[kind]} {join_with_and(names)}."


class Axis(NamedTuple):
    """This maps points of probability to percent of a chart's width."""

    low: int
    high: int

    def at(self, points: float) -> float:
        return round(100 * min(max((points - self.low) / (self.high - self.low), 0), 1), 1)

    def ticks(self) -> range:
        return range(0, self.high + 1, 10 if self.high <= 40 else 20)


class AuditSection:
    caption = EFFECTS
    counted = staticmethod(counted)
    points = staticmethod(points)
    suspicion = staticmethod(suspicion)

    def __init__(self, record: AuditRecord, title: str = "") -> None:
        self.record, self.title = record, title
        self.decision = verdicts.decision(record)
        self.comparison = list(verdicts.comparison(record))
        self.context = list(record.gaps.values())
        if len(record.blocking) > 1:
            self.context += _overview(record.blocking)
        if record.blocking:
            self.context += self.comparison[:1]
        self.details = list(verdicts.details(record))
        self.minor = [each for each in record.findings if each not in record.blocking]
        self.figures = list(figure_tables(record))
        self.contrasts = list(contrast_tables(record))
        self.phrases = [each for each in record.confirmed if not each.within]
        effects: list[Effect] = [x for e in self.phrases for x in (e.inserting, e.hiding)]
        highest = max((each.high or 0 for each in effects), default=0)
        high = min(20 * int(highest // 20 + 1), 100)
        self.axis = Axis(-high // 10, high)

    @staticmethod
    def pieces(text: str, marks: Sequence[Span]) -> Iterator[tuple[str, bool]]:
        """Yield a text in parts, each with whether it is marked."""
        at = 0
        for start, end in marks:
            yield from ((text[at:start], False), (text[start:end], True))
            at = end
        yield text[at:], False
