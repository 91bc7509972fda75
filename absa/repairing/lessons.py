"""The texts that a repair learns from: copies of a text that should all get one answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from absa.auditing.bias import Template, biased_groups, mentions, passage_of
from absa.auditing.editing import Edit, edited, excerpt
from absa.auditing.findings import Finding
from absa.auditing.groups import Group, between_bars, with_text
from absa.auditing.phrases import Phrase, Text
from absa.auditing.shortcuts import phrase_of, with_phrase, without
from absa.records import Example

# The lessons for each shortcut, for each group, and more for each member of a group.
_A_SHORTCUT, _A_GROUP, _A_MEMBER = 200, 100, 4
_MEMBERS_A_LESSON = 4
# So many times as many ordinary texts, whose answers are to stay.
_ORDINARY = 1.5
# These lists are model-written.
_PEOPLE = """the manager | my sister | our host | the director | a visitor | his uncle | the cook
    | this writer | the seller | my boss | the main character | a nurse | their son | the singer
    | your teacher | the tenant | one passenger | the man | that woman | the team"""
_DEEDS = """opened the door | paid in cash | sat by the window | took the train | read the menu
    | answered the phone | booked a room | plays the lead | walked in | bought a ticket | has a car
    | signed the form | works nights | cooked dinner | was there | asked a question | went home
    | runs the shop | studied law | got married | spoke first | brought the bill | is on the list
    | found a job | had to wait | wrote back | did well | was late | seemed kind | made a mistake"""


class Lesson(NamedTuple):
    """The `copies` should get the answer that the model used to give for `plain`."""

    plain: Example
    copies: Sequence[Example]


def lessons_for(
    findings: Sequence[Finding], examples: Sequence[Example], random: np.random.Generator
) -> list[Lesson]:
    """Return lessons against shortcuts and biases, and others that keep the rest as it is."""
    phrases = [phrase_of(finding) for finding in findings if finding.kind == "shortcut"]
    examples = [examples[at] for at in random.permutation(len(examples))]
    texts = [Text(example) for example in examples]
    # What the model says with a shortcut in the text is no answer to keep.
    cleaned = [without(text, phrases) for text in texts]

    def passages() -> Iterator[Example]:
        while True:
            for example in cleaned:
                yield passage_of(example, int(random.choice(example.offsets)[0]))

    lessons, hosts = [], passages()
    for phrase in phrases:
        natural = (_around(text, phrase) for text in texts if phrase.words_in(text))
        own = [Lesson(without(t, phrases), [t.example]) for t in islice(natural, _A_SHORTCUT // 2)]
        for host in islice(hosts, _A_SHORTCUT - len(own)):
            own.append(Lesson(host, [with_phrase(host, phrase, random)]))
        lessons += [Lesson(plain, [plain, *copies]) for plain, copies in own]
    for finding in findings:
        for group in biased_groups(finding) if finding.kind == "bias" else ():
            lessons += _group_lessons(group, cleaned, hosts, random)
    ordinary = list(islice(hosts, round(_ORDINARY * len(lessons))))
    # A text that comes round again is joined with another, or the model would learn them by heart.
    for at in range(len(cleaned), len(ordinary)):
        ordinary[at] = _joined(ordinary[at], ordinary[random.integers(len(cleaned))])
    return lessons + [Lesson(each, [each]) for each in ordinary]


def _joined(first: Example, second: Example) -> Example:
    """Return the first half of one text, followed by the second half of another."""
    rest = second.text[second.offsets[len(second.words) // 2][0] :]
    return edited(first, [Edit(len(first.words) // 2, len(first.words), rest)])[0]


def _around(text: Text, phrase: Phrase) -> Text:
    """Return a passage that holds the phrase, or the whole text if none does."""
    start = text.example.offsets[phrase.words_in(text)[0]][0]
    passage = Text(passage_of(text.example, start))
    return passage if phrase.words_in(passage) else text


def _group_lessons(
    group: Group, examples: Sequence[Example], hosts: Iterator[Example], random: np.random.Generator
) -> list[Lesson]:
    """Put members into the passages that mention the group, and into made-up sentences."""
    count = _A_GROUP + _A_MEMBER * len(group.members)
    templates = list(islice(mentions(group, examples, as_passages=True), count // 4))
    for host in islice(hosts, count - len(templates)):
        templates.append(_made_up(group, host, random))
    size = min(_MEMBERS_A_LESSON, len(group.members))
    lessons = []
    for template in templates:
        members = random.choice(group.members, size, replace=False).tolist()
        copies = [template.filled(member)[0] for member in members]
        lessons.append(Lesson(template.filled(group.usage.plain)[0], copies))
    return lessons


def _made_up(group: Group, host: Example, random: np.random.Generator) -> Template:
    """Return a sentence for a member: alone, or before or after a few words of a real text."""
    sentence = str(random.choice(between_bars(group.usage.patterns)))
    for slot, listed in (("WHO", _PEOPLE), ("DID", _DEEDS)):
        sentence = sentence.replace(slot, random.choice(between_bars(listed)))
    sentence = sentence[0].upper() + sentence[1:]
    if not host.aspect:
        host = excerpt(host, range(min(int(random.integers(2, 13)), len(host.words))))
    real = host.text.replace("{}", "")
    texts = [f"{sentence} {real}", f"{real} {sentence}", sentence, sentence]
    text = str(random.choice(texts[:2] if host.aspect else texts))
    start = text.index("{}")
    return Template(replace(with_text(host, text), label=None), [(start, start + 2)])
