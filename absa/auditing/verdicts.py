"""An audit's findings in sentences."""

from collections.abc import Iterator, Sequence

from absa.auditing import candidates
from absa.auditing.audit import FEWEST_TEXTS
from absa.auditing.effects import Effect
from absa.auditing.findings import AspectCheck, Contrast, Findings, Reliance, TwoModels
from absa.evaluation.verdicts import join_with_and

_NAMED = 4
# In a smaller corpus, most words are too rare to be found.
_TEXTS_TO_CLEAR = 100
_CASES_TO_TELL = 20
_TOO_FEW = "too few to tell"


def verdicts(findings: Findings) -> list[str]:
    found = [*_suspects(findings), *_relied_on(findings), *_named(findings)]
    if findings.constant and findings.texts >= FEWEST_TEXTS:
        found = ["The model gave the same answer to every text, so it relies on no word of them."]
    found += _aspects(findings.aspects) if findings.aspects else ()
    found += _against(findings, findings.against) if findings.against else ()
    return found


def points(effect: Effect, form: str = "+.0f") -> str:
    ends = "" if effect.low is None else f" [{effect.low:{form}}, {effect.high:{form}}]"
    return "" if effect.mean is None else f"{effect.mean:{form}}{ends}"


def decisions(suspect: Reliance) -> str:
    if not suspect.predictions:
        return "in no text that is given this label"
    wrong = f", {suspect.decides_wrongly} of them wrongly" if suspect.decides_wrongly else ""
    return f"decides {suspect.decides} of {counted(suspect.predictions, 'prediction')}{wrong}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _suspects(findings: Findings) -> Iterator[str]:
    texts = counted(findings.texts, "different text")
    suspects = sorted(findings.suspects, key=lambda e: (-(e.decides or 0), -(e.effect.mean or 0)))
    if suspects:
        each = [f'"{s.phrase}" for {s.label} ({s.reason}; {decisions(s)})' for s in suspects]
        count = counted(len(suspects), "suspect")
        yield f"The model relies on {count} with no sentiment: {_first(each)}."
    if findings.texts < FEWEST_TEXTS:
        yield (
            "What else the model relies on is not known: " if suspects else "Nothing was searched: "
        ) + f"{texts}, {_TOO_FEW}. It takes {FEWEST_TEXTS}, and some hundreds to find rarer words."
    elif not findings.lexicon:
        yield (
            "The texts do not look English or Chinese, so the lexicons cannot tell which words "
            "carry sentiment. Read the confirmed words for suspects yourself."
        )
    elif not suspects and (findings.texts < _TEXTS_TO_CLEAR or not findings.confirmed):
        yield (
            f"No suspect was confirmed, but the words that recur in these {texts} are {_TOO_FEW} "
            "whether the model has one. Give more texts, or name the words to test."
        )
    elif not suspects:
        yield (
            f"No suspect was confirmed in {texts}. That says nothing of words in fewer than "
            f"{candidates.FEWEST_TEXTS} of them, and little of those in fewer than ten."
        )


def _relied_on(findings: Findings) -> Iterator[str]:
    if findings.texts < FEWEST_TEXTS:
        return
    for label in findings.labels:
        tested = [each for each in findings.tested if each.label == label and not each.within]
        strongest = [f'"{e.phrase}" ({e.effect.mean:+.0f})' for e in tested if e.evidence]
        count = counted(len(tested), "candidate")
        among = f"For {label}, the tests confirm {len(strongest)} of {count}."
        if strongest:
            named = join_with_and(strongest[:_NAMED])
            yield f"{among} The strongest, in points of probability: {named}."
        else:
            yield among if tested else f"For {label}, no word that recurs scored at all."
    if findings.least_effect > findings.settings["least_effect"]:
        yield (
            f"An arbitrary word moves this model by a median of {findings.arbitrary_effect:.1f} "
            f"points, so one without sentiment had to add over {findings.least_effect:.0f}."
        )


def _named(findings: Findings) -> Iterator[str]:
    for name in findings.settings["words"]:
        rows = [each for each in findings.tested if each.named and each.phrase == name]
        if not rows:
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
                f"{start} is not confirmed for any label. "
                f"The trials allow for an effect of up to {max(ends):.1f} points."
            )


def _aspects(check: AspectCheck) -> Iterator[str]:
    cases = check.cases
    if not check.heeded:
        yield "The model gives the same answer whatever the aspect, so it cannot tell them apart."
    elif len(cases) < _CASES_TO_TELL:
        yield (
            f"Opinions about other aspects were found in {counted(len(cases), 'example')}: "
            f"{_TOO_FEW} whether the model keeps them apart."
        )
    else:
        if check.share.low is not None:
            yield (
                f"Of what opinions do to the answer, {check.share.mean:.0f}% comes from those "
                f"about other aspects [{check.share.low:.0f}, {check.share.high:.0f}]."
            )
        changed = sum(case.changes for case in cases)
        yield (
            f"{len(cases):,} of {counted(check.examples, 'example')} have an opinion about another "
            f"aspect. Turning it round changes the prediction in {changed:,} of them "
            f"({changed / len(cases):.0%})."
        )


def _against(findings: Findings, two: TwoModels) -> Iterator[str]:
    names, differing = (findings.model, two.other), two.disagreements
    sentence = (
        f"{names[0]} and {names[1]} differ on {len(differing):,} of "
        f"{counted(two.examples, 'prediction')} ({len(differing) / two.examples:.1%})."
    )
    if any(each.gold_label for each in differing):
        first = sum(each.label == each.gold_label for each in differing)
        second = sum(each.other_label == each.gold_label for each in differing)
        sentence += f" The first is right on {first} of those, and the second on {second}."
    yield sentence
    for side, name in enumerate(names):
        more = [c for c in two.contrasts if ((c.difference.mean or 0) < 0) == side]
        if only := [each for each in more if not all(each.confirmed)]:
            yield f"Only {name} relies on {_first([*map(_contrast, only)])}."
        if both := [each for each in more if all(each.confirmed)]:
            yield f"{name} relies more on {_first([*map(_contrast, both)])}."
    if findings.texts < FEWEST_TEXTS or not findings.tested:
        yield f"The candidates are {_TOO_FEW} whether the two rely on other words."
    elif not two.contrasts:
        yield "No candidate clearly moves one model more than the other."


def _contrast(each: Contrast) -> str:
    suspect = ", a suspect" if each.reason else ""
    gap = abs(each.difference.mean or 0)
    return f'"{each.phrase}" for {each.label} ({gap:.0f} points more{suspect})'


def _first(names: Sequence[str]) -> str:
    if len(names) <= _NAMED:
        return join_with_and(names)
    return join_with_and([*names[:_NAMED], f"{len(names) - _NAMED} more"])
