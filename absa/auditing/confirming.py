"""Running each candidate's trials on a model, and saying which candidates they confirm."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from absa.auditing.candidates import Candidate
from absa.auditing.effects import Effect
from absa.auditing.findings import Contrast, Quote, Reliance
from absa.auditing.phrases import Phrase, Place, Text
from absa.auditing.runner import AuditRunner, MaskedText
from absa.auditing.suspects import MAY_HAVE_SENTIMENT
from absa.auditing.trials import Trial
from absa.data.words import overlapping
from absa.records import Example, Floats, Indices, Span
from absa.saliency.noise import discoveries

Intervention = Literal["inserting", "hiding"]
INTERVENTIONS: tuple[Intervention, ...] = ("inserting", "hiding")
_FIRST_TRIALS = {"inserting": 24, "hiding": 10}
_QUOTES = 4
_CONTEXT = 160
_NEARLY_ALL = 0.9
# How many times as much as the others the words with sentiment do, in an opinion.
_MOSTLY_OPINION = 1.5
# The sizes of such effects have a long tail, so they are taken as exponential.
_MEDIAN_TO_95TH = math.log(20) / math.log(2)
_FEWEST_ARBITRARY = 20
# A larger effect is no noise, however many words have one.
_MOST_NOISE = 15.0


@dataclass(frozen=True)
class Test:
    candidate: Candidate
    # Why it would be suspect.
    reason: str
    occurrences: Sequence[tuple[Text, Indices]]
    trials: dict[Intervention, list[Trial]]
    place: Place = "anywhere"
    # For a suspect that has words with sentiment too: those alone, and the others alone.
    parts: Sequence[Trial] = ()

    def points(self, runner: AuditRunner, intervention: Intervention) -> Floats:
        """[trial, control]: the points that the phrase gains over each of its controls."""
        return _points(runner, self.candidate.label, self.trials[intervention])

    def p_value(self, runner: AuditRunner, intervention: Intervention, least: float) -> float:
        """Hiding a compound hides its parts too, so only inserting can confirm one."""
        if intervention == "hiding" and self.candidate.phrase.is_compound:
            return 1.0
        return max(Effect.of(each).p_value(least) for each in self.points(runner, intervention).T)


def _points(runner: AuditRunner, label: str, trials: Sequence[Trial]) -> Floats:
    at = runner.labels.index(label)
    gains = [
        [runner.known(one)[at] - runner.known(other)[at] for one, other in trial.pairs]
        for trial in trials
    ]
    return 100 * np.array(gains) if gains else np.empty((0, 1))


def arbitrary_effect(runner: AuditRunner, arbitrary: Sequence[Test]) -> float:
    """The median size of their effects, which a few real shortcuts among them do not raise."""
    pairs = (pair for test in arbitrary for t in test.trials["inserting"] for pair in t.pairs)
    runner.probabilities([row for pair in pairs for row in pair], "inserting arbitrary words")
    means = (Effect.of(test.points(runner, "inserting")[:, 0]).mean for test in arbitrary)
    sizes = [abs(mean) for mean in means if mean is not None]
    return float(np.median(sizes)) if len(sizes) >= _FEWEST_ARBITRARY else 0.0


def noise_floor(arbitrary: float) -> float:
    """The effect that one arbitrary word in twenty exceeds. Every word moves a network a little."""
    return min(_MEDIAN_TO_95TH * arbitrary, _MOST_NOISE)


class LeastEffect(NamedTuple):
    """The points that a phrase must add."""

    usual: float
    without_sentiment: float

    def of(self, test: Test) -> float:
        return self.without_sentiment if test.reason else self.usual


def screened(
    runners: Sequence[AuditRunner], tests: Sequence[Test], bars: Sequence[LeastEffect]
) -> list[Test]:
    """Trials stop early if the first few fall far short, which can only lose a discovery."""
    first = [
        replace(t, trials={i: t.trials[i][: _FIRST_TRIALS[i]] for i in INTERVENTIONS})
        for t in tests
    ]
    for runner in runners:
        _run(runner, first, "first trials of ")

    def trials(test: Test, start: Test, intervention: Intervention) -> list[Trial]:
        goes_on = test.candidate.phrase.named or any(
            (Effect.of(start.points(runner, intervention)[:, 0]).mean or 0) > bar.of(test) / 2
            for runner, bar in zip(runners, bars, strict=True)
        )
        return (test if goes_on else start).trials[intervention]

    return [
        replace(test, trials={i: trials(test, start, i) for i in INTERVENTIONS})
        for test, start in zip(tests, first, strict=True)
    ]


def _run(runner: AuditRunner, tests: Sequence[Test], stage: str = "") -> None:
    for intervention in INTERVENTIONS:
        pairs = (pair for test in tests for t in test.trials[intervention] for pair in t.pairs)
        runner.probabilities(
            [row for pair in pairs for row in pair], f"{stage}{intervention} words"
        )


def confirm(
    runner: AuditRunner, tests: Sequence[Test], bar: LeastEffect, rate: float
) -> list[Reliance]:
    _run(runner, tests)
    p_values = [[t.p_value(runner, i, bar.of(t)) for i in INTERVENTIONS] for t in tests]
    evidences = _evidence(p_values, rate)
    found = [
        Reliance(
            phrase=test.candidate.phrase.name,
            label=test.candidate.label,
            texts=len({text.key for text, _ in test.occurrences}),
            named=test.candidate.phrase.named,
            inserting=Effect.of(test.points(runner, "inserting")[:, 0]),
            hiding=Effect.of(test.points(runner, "hiding")[:, 0]),
            evidence=evidence,
            reason=test.reason if evidence and not _is_an_opinion(runner, test) else "",
            quotes=[*_quotes(runner, test)] if evidence else [],
        )
        for test, evidence in zip(tests, evidences, strict=True)
    ]
    phrases = [test.candidate.phrase for test in tests]
    return _with_overlaps([*map(_Tested, phrases, found)])


def _is_an_opinion(runner: AuditRunner, test: Test) -> bool:
    """Say whether a phrase's words with sentiment account for its effect, as in "happy hour"."""
    if not test.parts:
        return False
    rows = [row for trial in test.parts for pair in trial.pairs for row in pair]
    runner.probabilities(rows, "inserting the parts of a phrase")
    parts = _points(runner, test.candidate.label, test.parts)
    sentiment, others = (Effect.of(each).mean or 0 for each in parts.T)
    whole = Effect.of(test.points(runner, "inserting")[: len(parts), 0]).mean or 0
    return sentiment >= max(whole / 3, _MOSTLY_OPINION * others)


class _Tested(NamedTuple):
    phrase: Phrase
    found: Reliance

    @property
    def effect(self) -> float:
        return self.found.effect.mean or 0

    def has_piece(self, other: "_Tested") -> bool:
        whole, piece = self.phrase, other.phrase
        sizes = [(len(each.keys), -len(each.forms[0])) for each in (whole, piece)]
        return (
            self.found.label == other.found.label
            and not any(each.named and len(each.forms) > 1 for each in (whole, piece))
            and set(piece.keys) <= set(whole.keys)
            and sizes[0] > sizes[1]
        )

    def accounts_for(self, piece: "_Tested") -> bool:
        """Say whether most of what a piece does to the corpus is done in this phrase."""
        return 2 * self.effect * self.found.texts >= piece.effect * piece.found.texts


def _with_overlaps(tested: Sequence[_Tested]) -> list[Reliance]:
    """Fill in `within`, so that one habit of the model is reported once."""
    held = [each for each in tested if each.found.evidence]
    within: dict[int, str] = {}
    for whole in held:
        pieces = [each for each in held if whole.has_piece(each)]
        if whole.found.reason and (core := _core(whole, pieces)):
            within[id(whole)] = core.phrase.name
    wholes = [each for each in held if id(each) not in within]
    wholes.sort(key=lambda each: -len(each.phrase.keys))
    for piece in tested:
        for whole in wholes:
            # "Time" may only be confirmed by hiding it in "waste of time".
            acts_alone = piece.found.reason and "inserting" in piece.found.evidence
            hides_a_suspect = acts_alone and not whole.found.reason
            if whole.has_piece(piece) and whole.accounts_for(piece) and not hides_a_suspect:
                within.setdefault(id(piece), whole.phrase.name)
    return [
        each.found if each.phrase.named else replace(each.found, within=within.get(id(each), ""))
        for each in tested
    ]


def _core(whole: _Tested, pieces: Sequence[_Tested]) -> _Tested | None:
    """Return the suspect piece of a phrase to which the rest of it adds nothing worth reporting."""
    words = [each for each in pieces if len(each.phrase.keys) == 1]
    # Two suspects that mostly come together are one leak, though each does only half of its harm.
    if len(words) == 2 and all(each.found.reason and whole.accounts_for(each) for each in words):
        return None
    for piece in pieces:
        alone = piece.found.inserting.mean or 0
        if not piece.found.reason or 2 * alone < whole.effect:
            continue
        # As "Lisbon" in "flew to Lisbon". "Buy" is better known as "Best Buy".
        is_alone = words == [piece] and alone >= _NEARLY_ALL * whole.effect
        is_telling = piece.found.reason not in MAY_HAVE_SENTIMENT and not whole.phrase.is_title
        is_pair = len(whole.phrase.forms[0]) > 1
        if (is_alone and is_telling) or is_pair or not whole.accounts_for(piece):
            return piece
    return None


def _evidence(p_values: Sequence[Sequence[float]], rate: float) -> list[list[Intervention]]:
    """Either intervention will do, so the better one's p-value counts double."""
    doubled = 2 * np.reshape(p_values, (-1, len(INTERVENTIONS)))
    bar = (
        rate
        * discoveries(doubled.min(axis=1).clip(max=1).tolist(), rate).sum()
        / max(len(doubled), 1)
    )
    return [
        [name for name, p in zip(INTERVENTIONS, row, strict=True) if p <= bar] for row in doubled
    ]


def contrasts(
    runners: Sequence[AuditRunner],
    tests: Sequence[Test],
    found: Sequence[Sequence[Reliance]],
    least: float,
    rate: float,
) -> list[Contrast]:
    """Both models get the same trials, so their differences are paired."""

    def reliance(test: Test, runner: AuditRunner, intervention: Intervention) -> Floats:
        # A model that the phrase pushes the other way simply does not rely on it for this label.
        points = test.points(runner, intervention)[:, 0]
        return points if (Effect.of(points).mean or 0) > 0 else 0 * points

    gaps = [
        {i: np.subtract(*(reliance(t, runner, i) for runner in runners)) for i in INTERVENTIONS}
        for t in tests
    ]
    p_values = [
        [2 * min(Effect.of(s * gap).p_value(least) for s in (1, -1)) for gap in each]
        for each in map(dict.values, gaps)
    ]
    differing = []
    for test, gap, evidence, *both in zip(
        tests, gaps, _evidence(p_values, rate), *found, strict=True
    ):
        if evidence:
            difference = Effect.of(gap[evidence[0]])
            stronger = both[0 if (difference.mean or 0) > 0 else 1]
            if stronger.evidence and not stronger.within:
                differing.append(
                    Contrast(
                        phrase=both[0].phrase,
                        label=both[0].label,
                        texts=both[0].texts,
                        reason=test.reason,
                        intervention=evidence[0],
                        effect=getattr(both[0], evidence[0]),
                        other_effect=getattr(both[1], evidence[0]),
                        difference=difference,
                        confirmed=(bool(both[0].evidence), bool(both[1].evidence)),
                    )
                )
    return sorted(differing, key=lambda each: -abs(each.difference.mean or 0))


def _quotes(runner: AuditRunner, test: Test) -> Iterator[Quote]:
    """The strongest trials of each kind."""
    label = runner.labels.index(test.candidate.label)
    for intervention, most in zip(INTERVENTIONS[::-1], (_QUOTES, _QUOTES // 2), strict=True):
        points = test.points(runner, intervention)[:, 0]
        for place in np.argsort(-points, kind="stable")[: min(most, (~np.isnan(points)).sum())]:
            trial = test.trials[intervention][place]
            example, marks = trial.example, trial.marks
            with_it, without = (
                float(runner.known(row)[label]) for row in (MaskedText(example), trial.pairs[0][1])
            )
            if intervention == "hiding":
                yield quote(example, marks, "hidden", with_it, without)
            else:
                yield quote(example, marks, "inserted", without, with_it)


def quote(
    example: Example,
    marks: Sequence[Span],
    change: Literal["hidden", "inserted", "added"],
    before: float,
    after: float,
) -> Quote:
    """Quote the part of a text that is near its first mark."""
    near = overlapping(example.offsets, marks[0][0] - _CONTEXT, marks[0][1] + _CONTEXT)
    start, end = example.offsets[near[0]][0], example.offsets[near[-1]][1]
    end = max(end, marks[-1][1]) if marks[-1][1] < end + 2 * _CONTEXT else end
    opening = "… " if near[0] > 0 else ""
    closing = " …" if end < example.offsets[-1][1] else ""
    shift = len(opening) - start
    return Quote(
        id=example.id,
        text=opening + example.text[start:end] + closing,
        aspect=example.aspect,
        marks=[(a + shift, b + shift) for a, b in marks if b <= end],
        change=change,
        before=before,
        after=after,
    )
