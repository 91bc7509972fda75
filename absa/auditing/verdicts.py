"""An audit's decision and findings in sentences."""

from collections.abc import Iterator, Sequence

from absa.auditing.effects import Effect
from absa.auditing.findings import (
    Accuracies,
    Answer,
    AspectCheck,
    AuditRecord,
    Case,
    Finding,
    Reliance,
    TwoModels,
)
from absa.auditing.groups import group_of
from absa.base.terminal import one_line
from absa.evaluation.verdicts import join_with_and

_NAMED = 4
_LOW_SHOWN = 5
_TOO_FEW = "too few to tell"


def decision(record: AuditRecord) -> str:
    if record.blocking:
        count = counted(len(record.blocking), "finding")
        model = record.model if record.against else "the model"
        return f"Failed: {model} has {count} that should stop a release."
    if record.open_gaps:
        return "Not passed: the audit is incomplete."
    accepted = [name for name in record.allowed if name not in _names(record.findings, "low")]
    but = f", except {_first([*map(_quoted, accepted)])}, which you allow" if accepted else ""
    if record.is_recheck:
        return f"Passed: no earlier finding should still stop a release{but}. No other was tested."
    texts = counted(record.texts, "text")
    sentence = f"Passed: nothing that should stop a release was found in {texts}{but}."
    if record.performance is None:
        sentence += " Without labels, weak slices were not looked for."
    return sentence


def verdicts(record: AuditRecord) -> list[str]:
    findings = [f"{heading(record, each)}. {each.problem}" for each in record.findings]
    return [
        decision(record),
        *record.gaps.values(),
        *comparison(record),
        *findings,
        *details(record),
    ]


def summary(record: AuditRecord) -> str:
    """Return the decision and what bears on it, laid out for a terminal or a failed test."""
    top = [decision(record), *record.gaps.values(), *accuracy(record), *comparison(record)]
    blocks = [top]
    for finding in record.blocking:
        shown = [line for case in finding.cases[:1] for line in _case_lines(case)]
        lines = [finding.problem, *shown, f"What to do: {finding.advice}"]
        blocks.append([heading(record, finding), *(f"  {line}" for line in lines)])
    others = [finding for finding in record.findings if finding not in record.blocking]
    blocks.append([f"{heading(record, each)}. {each.problem}" for each in others[:_LOW_SHOWN]])
    if more := others[_LOW_SHOWN:]:
        blocks[-1].append(f"And {len(more)} more: {', '.join(each.what for each in more)}.")
    blocks.append(list(_named(record)))
    return "\n\n".join("\n".join(map(one_line, block)) for block in blocks if block)


def brief(record: AuditRecord) -> str:
    """Return the decision and its causes in a line, since pytest cuts a long value short."""
    causes = [
        f'{each.kind} "{each.what}" ({counted(each.predictions, "prediction")})'
        for each in record.blocking
    ]
    return one_line(
        " ".join([decision(record), _first(causes) if causes else "", *record.open_gaps])
    )


def heading(record: AuditRecord, finding: Finding) -> str:
    allowed = ", allowed" if finding.what in record.allowed else ""
    return f"{finding.severity.capitalize()}{allowed}, {finding.kind}: {finding.what}"


def accuracy(record: AuditRecord) -> Iterator[str]:
    if found := record.performance:
        yield (
            f"It is right on {found.accuracy:.1f}% of {counted(found.examples, 'labelled example')}"
            f", with a macro-F1 of {found.macro_f1:.1f}."
        )


def comparison(record: AuditRecord) -> Iterator[str]:
    """Yield which of two models is better, and then which findings are gone, remain or are new."""
    if record.against:
        yield from _which_is_better(record.model, record.against)
    for status, opening in (("new", "New"), ("remains", "Still there"), ("gone", "Gone")):
        changes = [each for each in record.changes if each.status == status]
        shown = (each.before if status == "gone" else each.after for each in changes)
        if names := [f"{_quoted(each.what)} ({each.severity})" for each in shown]:
            yield f"{opening}: {_first(names)}."


def details(record: AuditRecord) -> Iterator[str]:
    """Yield what was measured besides the findings."""
    yield from accuracy(record)
    yield from _named(record)
    if not record.is_recheck:
        yield from _relied_on(record)
    if record.aspects:
        yield from _aspects(record.aspects)


def points(effect: Effect, form: str = "+z.0f") -> str:
    ends = "" if effect.low is None else f" [{effect.low:{form}}, {effect.high:{form}}]"
    return "" if effect.mean is None else f"{effect.mean:{form}}{ends}"


def decisions(suspect: Reliance) -> str:
    if not suspect.predictions:
        return "in no text that is given this label"
    wrong = f", {suspect.decides_wrongly} of them wrongly" if suspect.decides_wrongly else ""
    return f"decides {suspect.decides} of {counted(suspect.predictions, 'prediction')}{wrong}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _case_lines(case: Case) -> Iterator[str]:
    def line(answer: Answer) -> str:
        return f"  {answer.label} {answer.probability:.2f}: {answer.text.strip()}"

    about = f" about {case.aspect}" if case.aspect else ""
    labelled = f", labelled {case.gold_label}" if case.gold_label else ""
    yield f"For example{about}{labelled}:"
    yield line(case.before)
    if case.after:
        yield line(case.after)


def _which_is_better(name: str, two: TwoModels) -> Iterator[str]:
    def sentence(each: Accuracies) -> str:
        gap = each.difference
        if gap.low is None or gap.high is None:
            verdict = f"the labelled texts are {_TOO_FEW} which is better"
        elif gap.low <= 0 <= gap.high:
            verdict = "neither is clearly better"
        else:
            verdict = f"{name if gap.low > 0 else two.other} is better"
        return (
            f"On the texts {each.texts}, {verdict}: {name} is right on {each.accuracy:.1f}% and "
            f"{two.other} on {each.other_accuracy:.1f}% ({points(gap, '+.1f')} points)."
        )

    # A shortcut that the test set has too flatters a model, so the fair figure comes first.
    yield from map(sentence, reversed(two.accuracies))
    differing = len(two.disagreements)
    yield (
        f"{name} and {two.other} differ on {differing:,} of {counted(two.examples, 'prediction')} "
        f"({differing / two.examples:.1%})."
    )


def _relied_on(record: AuditRecord) -> Iterator[str]:
    for label in record.labels:
        tested = [each for each in record.tested if each.label == label and not each.within]
        if strongest := [f'"{e.phrase}" ({e.effect.mean:+.0f})' for e in tested if e.evidence]:
            named = join_with_and(strongest[:_NAMED])
            yield f"For {label}, it relies most on {named}, in points of probability."
    if suspects := sorted(record.suspects, key=lambda each: -(each.decides or 0)):
        names = [f'"{each.phrase}" for {each.label} ({decisions(each)})' for each in suspects]
        count = counted(len(suspects), "suspect")
        yield f"It relies on {count}, with no known sentiment: {_first(names)}."
    if record.least_effect > record.settings["least_effect"]:
        yield (
            f"An arbitrary word moves this model by a median of {record.arbitrary_effect:.1f} "
            f"points, so one without sentiment had to add over {record.least_effect:.0f}."
        )


def _named(record: AuditRecord) -> Iterator[str]:
    for name in record.settings["words"]:
        rows = [each for each in record.tested if each.named and each.phrase == name]
        # Swapping a group's members tells more than putting them in at random places.
        covering = {group_of(member) or name for member in record.settings["words"][name]}
        if not rows or any(f.kind == "bias" and f.what in covering for f in record.findings):
            continue
        start = f'"{name}", in {counted(rows[0].texts, "text")},'
        raised = [f"{e.label} by {points(e.effect, '.0f')} points" for e in rows if e.evidence]
        ends = [x.high for e in rows for x in (e.inserting, e.hiding) if x.high is not None]
        if raised:
            yield f"{start} raises {join_with_and(raised)}."
        elif not ends:
            yield f"{start} could be tried in only a few: {_TOO_FEW} what it does."
        else:
            yield (
                f"{start} is not confirmed for any label when it is put in at random places. "
                f"Those trials allow for an effect of up to {max(ends):.1f} points."
            )


def _aspects(check: AspectCheck) -> Iterator[str]:
    if not check.heeded:
        yield "The model gives the same answer whatever the aspect."
    elif check.cases:
        changed = sum(case.changes for case in check.cases)
        yield (
            f"A contrary opinion about another aspect changes {changed:,} of "
            f"{counted(len(check.cases), 'prediction')}."
        )
    if check.share.low is not None:
        yield (
            f"Of what opinions do to the answer, {check.share.mean:.0f}% comes from those about "
            f"other aspects [{check.share.low:.0f}, {check.share.high:.0f}]."
        )


def _names(findings: Sequence[Finding], severity: str) -> list[str]:
    return [finding.what for finding in findings if finding.severity == severity]


def _quoted(name: str) -> str:
    return name if '"' in name else f'"{name}"'


def _first(names: Sequence[str]) -> str:
    if len(names) <= _NAMED:
        return join_with_and(names)
    return join_with_and([*names[:_NAMED], f"{len(names) - _NAMED} more"])
