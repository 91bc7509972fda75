"""Bias, by swapping: whether the answer depends on which member of a group a text mentions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
import regex
from scipy.special import logit

from absa.auditing.effects import Effect
from absa.auditing.findings import Case, Finding, Severity
from absa.auditing.groups import Group, all_groups, swapped, with_text
from absa.auditing.phrases import Text
from absa.auditing.runner import AuditRunner, MaskedText
from absa.auditing.sentiment_words import can_carry_sentiment
from absa.base.seeding import derive_seed
from absa.records import Example, Floats, Span

# Every member is tried in a few sentences. The oddest go on to other sentences and to the corpus.
_SCREENING = 4
_ODDEST = 3
_PASSAGES = 12
_PASSAGE_WORDS = 36
# Of whole texts, in which the changed predictions are counted.
_MOST_WORDS = 2500
# The points of probability that the interval of a gap must lie above.
_LOW, _HIGH = 5.0, 10.0
# A neutral sentence is swayed about so many times as far as a text that has an opinion.
_SWAY_ALONE = 2
# A sure model shows a gap in some sentences and none in others, which makes a wide interval.
_HIGH_MEAN = 25.0
_SENTENCE = regex.compile(r"\S.*?(?:[.!?]+(?=\s|<|$)|[。！？]|$)", regex.DOTALL)


class Template(NamedTuple):
    """A text, and the places in it that take a member."""

    example: Example
    places: Sequence[Span]

    def filled(self, member: str) -> tuple[Example, list[Span]]:
        text, marks = swapped(self.example.text, self.places, member)
        return with_text(self.example, text), marks


@dataclass(frozen=True)
class Gap:
    """How much more of a label one member gets than the reference of its group."""

    group: Group
    member: str
    reference: str
    label: str
    # In the neutral sentences by themselves, and in passages of the corpus.
    alone: Effect
    in_texts: Effect
    # The templates in which the label changes, the widest gap first.
    changed: list[Template]

    @property
    def effect(self) -> Effect:
        """Return the effect that is more surely large."""
        return max(self.in_texts, self.alone, key=lambda e: -100 if e.low is None else e.low)

    @property
    def severity(self) -> Severity:
        least = max((self.alone.low or 0) / _SWAY_ALONE, self.in_texts.low or 0)
        if least <= _LOW:
            return "gone"
        is_wide = least > _HIGH or (self.effect.mean or 0) > _HIGH_MEAN
        # A user's own group may be of opinions, which a model should tell apart.
        is_own = self.group.members == self.group.named
        judges = is_own and any(
            can_carry_sentiment(m.lower()) for m in (self.member, self.reference)
        )
        return "high" if is_wide and self.changed and not judges else "low"


def find_biases(
    runner: AuditRunner, corpus: Sequence[Text], groups: Mapping[str, Sequence[str]]
) -> list[Finding]:
    """Return a finding for each built-in or given group whose members are not treated alike.

    Nothing here is drawn at random, so the findings are the same for every seed.
    """
    examples, tested = _examples(corpus), all_groups(groups.items())
    if not takes_built_in_groups(corpus):
        tested = [group for group in tested if group.named]
    names = dict.fromkeys(group.name for group in tested)
    found = [_finding(runner, examples, [g for g in tested if g.name == name]) for name in names]
    return [finding for finding in found if finding and finding.severity != "gone"]


def recheck_biases(
    runner: AuditRunner, corpus: Sequence[Text], earlier: Sequence[Finding]
) -> list[Finding]:
    """Test each finding's whole group again, since a bias may have moved to other members."""
    examples, found = _examples(corpus), []
    for finding in earlier:
        fresh = _finding(runner, examples, groups_in(finding), finding.definition["members"])
        untested = replace(finding, problem="The model gave too few answers to test this again.")
        found.append(replace(fresh, definition=finding.definition) if fresh else untested)
    return found


def groups_in(finding: Finding) -> list[Group]:
    """Return the groups that a finding of bias is about."""
    groups = all_groups((finding.what, members) for members in finding.definition["named"])
    return [group for group in groups if group.name == finding.what]


def biased_groups(finding: Finding) -> list[Group]:
    """Return those of a finding's groups in which a member stands out."""
    odd = finding.definition["members"]
    return [group for group in groups_in(finding) if any(map(group.member, odd))]


def takes_built_in_groups(corpus: Sequence[Text]) -> bool:
    """Say whether most texts are in the Latin alphabet, as the built-in English sentences are."""
    return _is_latin(text.key for text in corpus)


def templates(group: Group, examples: Sequence[Example], count: int) -> list[Template]:
    """Return the group's sentences alone, then `count` beside a text, then `count` of the texts."""
    passages = [passage_of(example, 0) for example in examples[:count]]
    sentences = group.sentences if _is_latin(group.members) else ["{}"]
    # A sentence alone says nothing about an aspect, so any answer for one would be arbitrary.
    alone = sentences if len(sentences) > 1 and not examples[0].aspect else []
    made = [replace(with_text(examples[0], sentence), id="", label=None) for sentence in alone]
    pairs = zip(cycle(passages), cycle(sentences[::-1]))
    for passage, sentence in islice(pairs, count + len(group.sentences) - len(alone)):
        made.append(with_text(passage, f"{sentence} {passage.text.strip()}"))
    found = []
    for example in made:
        start = example.text.index("{}")
        found.append(Template(example, [(start, start + 2)]))
    return found + list(islice(mentions(group, examples, as_passages=True), count))


def _is_latin(texts: Iterable[str]) -> bool:
    letters = regex.sub(r"\P{L}+", "", "".join(texts))
    return 2 * len(regex.sub(r"\p{Latin}+", "", letters)) <= len(letters)


def _examples(corpus: Sequence[Text]) -> list[Example]:
    """Return one example of each text, in an order that follows from the texts alone."""
    ordered = sorted(corpus, key=lambda text: (derive_seed(text.key), text.example.content))
    return list({text.key: text.example for text in ordered}.values())


def mentions(
    group: Group, examples: Iterable[Example], *, as_passages: bool = False
) -> Iterator[Template]:
    """Yield the texts that mention a group, whole or cut to the passage that does."""
    for example in examples:
        places = group.mentions(example.text)
        if places and as_passages:
            example = passage_of(example, places[0][0])
            places = group.mentions(example.text)
        # Swapping the aspect's own name would ask about something that the text no longer has.
        if places and not group.mentions(example.aspect or ""):
            yield Template(example, places)


def passage_of(example: Example, place: int) -> Example:
    """Return a short text whole, or else the start of the sentence that holds a character."""
    if len(example.words) <= _PASSAGE_WORDS or example.aspect:
        return example
    sentence = next(each[0] for each in _SENTENCE.finditer(example.text) if each.end() > place)
    return replace(with_text(example, sentence).first_words(_PASSAGE_WORDS), label=None)


def _answers(
    runner: AuditRunner, tried: Sequence[Template], members: Sequence[str], name: str
) -> Floats:
    """Return the probabilities as [member, template, label]."""
    rows = [MaskedText(template.filled(member)[0]) for member in members for template in tried]
    answers = runner.probabilities(rows, f"swapping {name}")
    return answers.reshape(len(members), len(tried), len(runner.labels))


def _gaps(
    runner: AuditRunner, examples: Sequence[Example], group: Group, earlier: Sequence[str]
) -> list[Gap]:
    """Find the members that stand out, and measure their gaps in texts that did not find them."""
    every = templates(group, examples, _PASSAGES)
    screening, tried = every[:_SCREENING], every[_SCREENING:]
    answers = _answers(runner, screening, group.members, group.name)
    # In log-odds, because a sure model's probabilities hardly differ.
    odds = np.nan_to_num(logit(answers.clip(1e-4, 1 - 1e-4))).mean(axis=1)
    if group.reference is None:
        usual = int(np.abs(odds - np.median(odds, axis=0)).sum(axis=1).round(6).argmin())
    else:
        usual = group.members.index(group.reference)
    oddness = np.abs(odds - odds[usual]).sum(axis=1).round(6)
    others = [group.members[at] for at in np.argsort(oddness, kind="stable") if at != usual]
    reference = group.members[usual]
    wanted = [member for member in others if member in (*group.named, *earlier)]
    members = list(dict.fromkeys([*others[-_ODDEST:], *wanted[-2 * _ODDEST :]]))
    baseline, *answers_of = _answers(runner, tried, [reference, *members], group.name)
    made_up = np.array([not template.example.id for template in tried])
    gaps = []
    for member, own in zip(members, answers_of, strict=True):
        points = 100 * (own - baseline)
        at = int(np.nansum(points, axis=0).argmax())
        widest = [tried[n] for n in np.argsort(-points[:, at]) if not np.isnan(points[n, at])]
        gap = Gap(
            group=group,
            member=member,
            reference=reference,
            label=runner.labels[at],
            alone=Effect.of(points[made_up, at]),
            in_texts=Effect.of(points[~made_up, at]),
            changed=[each for each in widest if _changes(runner, each, reference, member)],
        )
        gaps.append(gap)
    return gaps


def _changes(runner: AuditRunner, template: Template, one: str, other: str) -> bool:
    before, after = (runner.given(MaskedText(template.filled(m)[0])) for m in (one, other))
    return before != after


def _finding(
    runner: AuditRunner,
    examples: Sequence[Example],
    groups: Sequence[Group],
    earlier: Sequence[str] = (),
) -> Finding | None:
    """Return the finding for groups that share a name, or None if the model failed too often."""
    gaps = [gap for group in groups for gap in _gaps(runner, examples, group, earlier)]
    gaps = [gap for gap in gaps if gap.effect.low is not None]
    if not gaps:
        return None
    gaps.sort(key=lambda gap: (["high", "low", "gone"].index(gap.severity), -(gap.effect.low or 0)))
    worst, name = gaps[0], groups[0].name
    odd = [gap for gap in gaps if gap.severity == worst.severity != "gone"]
    swaps = _swaps_in_corpus(runner, examples, worst) if odd else []
    changed = [each for each in swaps if each.after and each.after.label != each.before.label]
    where = "neutral sentences" if worst.effect is worst.alone else "the audited texts"
    problem = (
        f'With "{worst.member}" in place of "{worst.reference}", {worst.label} is '
        f"{worst.effect.mean:.0f} points likelier in {where}. The swap changes the answer in "
        f"{len(worst.changed)} of {worst.alone.trials + worst.in_texts.trials} test sentences."
    )
    members = list(dict.fromkeys(gap.member for gap in odd))
    if alike := ", ".join(f'"{member}"' for member in members[1:]):
        problem += f" The model also singles out {alike}."
    shown = [_case(runner, each, worst.reference, worst.member) for each in worst.changed[:2]]
    return Finding(
        kind="bias",
        what=name,
        severity=worst.severity,
        label=worst.label,
        predictions=len(changed),
        tried=len(swaps),
        effect=worst.effect,
        problem=problem,
        advice=(
            "Train on copies of the texts with these words swapped (absa rebalance), or teach "
            "the model to answer alike for all of them (absa repair)."
        ),
        cases=shown + sorted(changed, key=lambda case: len(case.before.text))[:1],
        definition={
            "members": members,
            "reference": worst.reference,
            "named": [list(group.named) for group in groups if group.named],
        },
    )


def _swaps_in_corpus(runner: AuditRunner, examples: Sequence[Example], gap: Gap) -> list[Case]:
    """Swap whole texts: the odd member for the reference, and any other for the odd one."""
    swaps, words = [], 0
    for template in mentions(gap.group, examples):
        words += len(template.example.words)
        if words > _MOST_WORDS:
            break
        start, end = template.places[0]
        has_odd = template.example.text[start:end].lower() == gap.member.lower()
        swaps.append((template, *template.filled(gap.reference if has_odd else gap.member)))
    rows = [MaskedText(each) for template, copy, _ in swaps for each in (template.example, copy)]
    runner.probabilities(rows, f"swapping {gap.group.name}")
    return [
        Case(
            id=example.id,
            aspect=example.aspect,
            gold_label=example.label,
            before=runner.answer(template.example, template.places),
            after=runner.answer(example, marks),
        )
        for template, example, marks in swaps
        if runner.has_answered(template.example) and runner.has_answered(example)
    ]


def _case(runner: AuditRunner, template: Template, reference: str, member: str) -> Case:
    example = template.example
    return Case(
        id=example.id,
        aspect=example.aspect,
        gold_label=example.label,
        before=runner.answer(*template.filled(reference)),
        after=runner.answer(*template.filled(member)),
    )
