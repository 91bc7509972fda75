"""What an audit finds, as plain records."""

from dataclasses import dataclass, field
from typing import Any, Literal

from absa.auditing.effects import Effect
from absa.records import Failure, Span

Kind = Literal["shortcut", "bias", "weak slice", "wrong aspect"]
# Only a recheck gives "gone", to a finding that no longer holds.
Severity = Literal["high", "low", "gone"]
SEVERITIES: tuple[Severity, ...] = ("high", "low", "gone")
NO_DECISION = "no decision"
_SAVED_EARLIER = "It was saved by a version of absa that made no decision. Run it again."


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A text just as the model was given it, and the model's answer."""

    text: str
    # The characters that the finding is about.
    marks: list[Span]
    label: str
    probability: float


@dataclass(frozen=True, kw_only=True)
class Case:
    """A text that shows a finding. A weak slice edits nothing, so its cases have no `after`."""

    # Empty for a sentence that the audit made up.
    id: str
    aspect: str | None = None
    gold_label: str | None = None
    before: Answer
    after: Answer | None = None


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One thing that is wrong with a model."""

    kind: Kind
    # Its short name, which is the same in every run. With `kind` it tells findings apart.
    what: str
    severity: Severity
    # The label that it pushes the model towards, if there is one.
    label: str | None = None
    # Of the `tried` predictions on the user's texts, so many are changed by it or, in a weak
    # slice, are wrong. Of those, `wrong` differ from the true label, if that is known.
    predictions: int
    tried: int
    wrong: int | None = None
    # Its size in points: of probability or, for a weak slice, of accuracy.
    effect: Effect
    # Whole sentences, for a reader from outside the field.
    problem: str
    advice: str
    # The most telling first.
    cases: list[Case] = field(default_factory=list)
    # What a recheck or a repair needs, besides `what`, to find it again. It is plain JSON.
    definition: dict[str, Any] = field(default_factory=dict)

    @property
    def rank(self) -> tuple[int, bool, int, float]:
        """Order the worst first. A slice's errors have many causes, so slices come after."""
        is_slice = self.kind == "weak slice"
        size = self.effect.mean or 0
        return SEVERITIES.index(self.severity), is_slice, -self.predictions, -size


@dataclass(frozen=True, kw_only=True)
class Change:
    """A finding in an earlier audit or the other model, and in this one."""

    before: Finding
    after: Finding

    @property
    def status(self) -> Literal["gone", "remains", "new"]:
        if self.after.severity == "gone":
            return "gone"
        return "new" if self.before.severity == "gone" else "remains"


@dataclass(frozen=True, kw_only=True)
class Performance:
    """How a model does on the labelled examples. The figures are percentages."""

    examples: int
    accuracy: float
    macro_f1: float
    # For each true label, how often each answer was given.
    confusion: dict[str, dict[str, int]]


@dataclass(frozen=True, kw_only=True)
class Quote:
    """A text that shows an effect, with the label's probability before and after the change."""

    id: str
    text: str
    aspect: str | None
    marks: list[Span]
    change: Literal["hidden", "inserted", "added", "reversed"]
    before: float
    after: float


@dataclass(frozen=True, kw_only=True)
class Reliance:
    """The test of one phrase for one label."""

    phrase: str
    label: str
    texts: int
    named: bool
    inserting: Effect
    hiding: Effect
    # The interventions that confirm it. None does if it is not confirmed.
    evidence: list[Literal["inserting", "hiding"]]
    # A confirmed phrase that overlaps it, and accounts for most of what it does.
    within: str = ""
    # Why it carries no sentiment, if it is confirmed and carries none.
    reason: str = ""
    # For a suspect: of so many predictions of the label, so many change when it is deleted,
    # and so many of those were wrong.
    predictions: int | None = None
    decides: int | None = None
    decides_wrongly: int | None = None
    quotes: list[Quote] = field(default_factory=list)

    @property
    def effect(self) -> Effect:
        return self.hiding if self.evidence == ["hiding"] else self.inserting


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """A phrase that moves one of two models clearly more than the other."""

    phrase: str
    label: str
    texts: int
    reason: str
    intervention: Literal["inserting", "hiding"]
    effect: Effect
    other_effect: Effect
    difference: Effect
    # Which of the two it is confirmed for.
    confirmed: tuple[bool, bool]


@dataclass(frozen=True, kw_only=True)
class Disagreement:
    id: str
    text: str
    aspect: str | None
    label: str
    other_label: str
    gold_label: str | None


@dataclass(frozen=True, kw_only=True)
class Accuracies:
    """Two models on the same labelled texts, in percent."""

    # How the texts were edited, such as "without the shortcuts".
    texts: str
    accuracy: float
    other_accuracy: float
    difference: Effect


@dataclass(frozen=True, kw_only=True)
class TwoModels:
    other: str
    examples: int
    disagreements: list[Disagreement]
    contrasts: list[Contrast]
    accuracies: list[Accuracies] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class AspectCase:
    """An example to which a contrary opinion is added. Figures are points of its prediction."""

    id: str
    label: str
    # What is lost if that opinion is about its own aspect, and if it is about another.
    own: float | None
    others: float
    # 100 less what is left with the opinion about another.
    risk: float
    changes: bool
    quote: Quote

    @property
    def lost(self) -> float:
        return self.quote.before - self.quote.after


@dataclass(frozen=True, kw_only=True)
class AspectCheck:
    examples: int
    # False if the model's answers are the same whatever the aspect.
    heeded: bool
    # The percentage of all that opinions move which comes from those about other aspects.
    share: Effect
    # The riskiest first.
    cases: list[AspectCase]


@dataclass(frozen=True, kw_only=True)
class AuditRecord:
    """All that an audit measured. The defaults are for one that was saved without findings."""

    model: str
    labels: list[str]
    examples: int
    # The different texts among them.
    texts: int
    # False if the lexicons do not know their language.
    lexicon: bool
    # Whether the model gave one answer to all that it was asked.
    constant: bool
    # The median size of what an arbitrary word does, in points.
    arbitrary_effect: float
    # What a suspect had to beat: the setting, or what arbitrary words do if that is more.
    least_effect: float
    tested: list[Reliance]
    aspects: AspectCheck | None
    against: TwoModels | None
    notes: list[str]
    failures: list[Failure]
    settings: dict[str, Any]
    # The worst first.
    findings: list[Finding] = field(default_factory=list)
    # For each thing that kept the audit from looking, its name and a sentence.
    gaps: dict[str, str] = field(default_factory=lambda: {NO_DECISION: _SAVED_EARLIER})
    # The names of the findings and gaps that the user accepts.
    allowed: list[str] = field(default_factory=list)
    # If so, only the findings of an earlier audit were tested.
    is_recheck: bool = False
    changes: list[Change] = field(default_factory=list)
    performance: Performance | None = None

    @property
    def blocking(self) -> list[Finding]:
        return [f for f in self.findings if f.severity == "high" and f.what not in self.allowed]

    @property
    def open_gaps(self) -> list[str]:
        return [sentence for name, sentence in self.gaps.items() if name not in self.allowed]

    @property
    def passed(self) -> bool:
        return not self.blocking and not self.open_gaps

    @property
    def confirmed(self) -> list[Reliance]:
        """The words of a longer phrase are among them, but not its other pieces."""
        return [e for e in self.tested if e.evidence and not (e.within and " " in e.phrase)]

    @property
    def suspects(self) -> list[Reliance]:
        return [each for each in self.tested if each.reason and not each.within]
