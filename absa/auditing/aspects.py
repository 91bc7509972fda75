"""Whether a model answers from opinions about the aspect that it is asked about.

A sentence with a contrary opinion is added to each text. The audit writes that sentence, so it
knows what the opinion is about, which no tagger can be sure of.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import regex

from absa.auditing.confirming import quote
from absa.auditing.editing import Edit, edited
from absa.auditing.effects import Effect
from absa.auditing.findings import AspectCase, AspectCheck, Case, Finding, Severity
from absa.auditing.phrases import Text
from absa.auditing.runner import AuditRunner, MaskedText
from absa.base.seeding import derive_seed
from absa.data.words import fold, is_chinese, text_key
from absa.evaluation.statistics import PERCENT, mean_interval
from absa.records import Example, Span

_MOST_EXAMPLES = 2000
_TRIED_WITH_ANOTHER = 32
_COMMONEST_TOPICS = 12
# The share of the answers that change, which the interval must lie above.
_LOW, _HIGH = 5.0, 25.0
_CASES = 3


class _Language(NamedTuple):
    opinions: tuple[str, str]
    stop: str
    # For a corpus that has no other aspect.
    topics: tuple[str, ...]


_ENGLISH = _Language(("The {} was terrible.", "The {} was excellent."), ".", ("parking", "weather"))
_CHINESE = _Language(("{}很差。", "{}很好。"), "。", ("停车场", "天气"))
# These take in every other aspect, so no opinion on one of those is beside the point.
_WHOLE = regex.compile(
    r"^(general|overall|restaurant|place|hotel|laptop|product|experience)\b|misc|整体|其他",
    regex.IGNORECASE,
)


class _Trial(NamedTuple):
    example: Example
    # The text with each opinion added, and where that stands: about its own aspect, and another.
    own: list[tuple[Example, list[Span]]]
    others: list[tuple[Example, list[Span]]]

    @property
    def texts(self) -> list[Example]:
        return [self.example, *(example for example, _ in self.own + self.others)]


def check_aspects(
    runner: AuditRunner, corpus: Sequence[Text]
) -> tuple[AspectCheck, Finding] | None:
    """Return the check and its finding, which may be "gone", or None if no text has an aspect."""
    texts = [text for text in corpus if text.example.aspect]
    if not texts:
        return None
    texts.sort(key=lambda text: derive_seed(text.example.content))
    heeded = _heeds_aspects(runner, [text.example for text in texts])
    counts = Counter(_topic(t.example) for t in texts if not _WHOLE.search(str(t.example.aspect)))
    topics = [topic for topic, _ in counts.most_common(_COMMONEST_TOPICS)]
    made = [_trial(text, topics) for text in texts[:_MOST_EXAMPLES]]
    # A model can't be misled by what it cuts off.
    seen = runner.model.classifier.words_seen
    made = [t for t in made if all(seen(e).stop == len(e.words) for e, _ in t.others)]
    rows = [MaskedText(example) for trial in made for example in trial.texts]
    runner.probabilities(rows, "adding opinions about other aspects")
    made = [t for t in made if all(map(runner.has_answered, t.texts))]
    both = sorted((_cases(runner, trial) for trial in made), key=lambda each: -each[0].risk)
    moved = [(text_key(c.before.text), abs(case.own or 0), abs(case.others)) for case, c in both]
    cases = [case for case, _ in both]
    check = AspectCheck(examples=len(texts), heeded=heeded, share=_share(moved), cases=cases)
    return check, _finding(check, [shown for case, shown in both if case.changes])


def _heeds_aspects(runner: AuditRunner, examples: Sequence[Example]) -> bool:
    """Say whether the answer for a text ever changes with the aspect."""
    aspects = list(dict.fromkeys(str(each.aspect) for each in examples))
    if len(aspects) == 1:
        # Made from the only one, since a question may need its form, as in ENTITY#ATTRIBUTE.
        aspects.append(f"not {aspects[0]}")
    tried = examples[:_TRIED_WITH_ANOTHER]
    others = [replace(e, aspect=aspects[aspects.index(str(e.aspect)) - 1]) for e in tried]
    answers = runner.probabilities([*map(MaskedText, [*tried, *others])], "trying other aspects")
    return bool((abs(answers[: len(tried)] - answers[len(tried) :]) > 1e-4).any())


def _topic(example: Example) -> str:
    """Return the aspect as a sentence would have it: FOOD#QUALITY is "food quality"."""
    words = regex.sub(r"[#_/]", " ", str(example.aspect)).lower().split()
    return " ".join(word for word in words if word != "general") or words[0]


def _trial(text: Text, topics: Sequence[str]) -> _Trial:
    example = text.example
    language = _CHINESE if is_chinese(example.text) else _ENGLISH
    own, mentioned = _topic(example), fold(example.text + str(example.aspect))

    def unrelated(among: Sequence[str]) -> list[str]:
        return [topic for topic in among if not any(word in mentioned for word in topic.split())]

    others = [] if _WHOLE.search(str(example.aspect)) else unrelated(topics)
    others = others or unrelated(language.topics)[-1:] or list(language.topics)
    other = others[derive_seed(example.content) % len(others)]
    if example.words[-1][-1].isalnum():
        end = len(example.text.rstrip())
        example = replace(
            example,
            text=example.text[:end] + language.stop,
            words=(*example.words, language.stop),
            offsets=(*example.offsets, (end, end + 1)),
        )

    def added(topic: str) -> list[tuple[Example, list[Span]]]:
        end = len(example.words)
        return [edited(example, [Edit(end, end, each.format(topic))]) for each in language.opinions]

    return _Trial(text.example, added(own), added(other))


def _cases(runner: AuditRunner, trial: _Trial) -> tuple[AspectCase, Case]:
    example = trial.example
    given = runner.given(MaskedText(example))
    label = given[0] if given else runner.labels[0]

    def probability(of: Example) -> float:
        return float(runner.known(MaskedText(of))[runner.labels.index(label)])

    worst, marks = min(trial.others, key=lambda each: probability(each[0]))
    whole, left = probability(example), probability(worst)
    case = AspectCase(
        id=example.id,
        label=label,
        own=100 * (whole - min(probability(each) for each, _ in trial.own)),
        others=100 * (whole - left),
        risk=100 * (1 - left),
        changes=runner.given(MaskedText(worst)) != given,
        quote=quote(worst, marks, "added", whole, left),
    )
    before, after = runner.answer(example), runner.answer(worst, marks)
    gold = example.label
    return case, Case(
        id=example.id, aspect=example.aspect, gold_label=gold, before=before, after=after
    )


def _finding(check: AspectCheck, changed: Sequence[Case]) -> Finding:
    tried = len(check.cases)
    rate = _within_percent(Effect.of(100.0 * np.array([case.changes for case in check.cases])))
    least = rate.low or 0
    severity: Severity = "high" if least > _HIGH else "low" if least > _LOW else "gone"
    problem = (
        "The model is swayed by opinions about other things than it is asked about. Adding one "
        f"such sentence changes {len(changed):,} of {tried:,} answers."
    )
    advice = "Train on texts that praise one aspect and fault another, or join two texts into one."
    if not check.heeded:
        severity = "high"
        problem = f"It gives the same answer whatever the aspect. {problem}"
        advice = (
            "Check that the aspect reaches the model. If it is for whole texts, give no aspect."
        )
    labelled = [case for case in changed if case.gold_label and case.after]

    def how_plain(case: Case) -> tuple[bool, int, float]:
        is_wrong = case.gold_label not in (None, case.before.label)
        margin = min(each.probability for each in (case.before, case.after) if each)
        return is_wrong, len(case.before.text) // 100, -margin

    return Finding(
        kind="wrong aspect",
        what="other aspects",
        severity=severity,
        predictions=len(changed),
        tried=tried,
        wrong=sum(c.after.label != c.gold_label for c in labelled if c.after) if labelled else None,
        effect=Effect.of(np.array([case.others for case in check.cases])),
        problem=problem,
        advice=advice,
        cases=sorted(changed, key=how_plain)[:_CASES],
    )


def _share(moved: Sequence[tuple[str, float, float]]) -> Effect:
    """A ratio of sums. Its interval is by the delta method, over texts."""
    by_text = groupby(sorted(moved), key=lambda row: row[0])
    sums = np.array([np.sum([row[1:] for row in rows], axis=0) for _, rows in by_text])
    if not sums.any():
        return Effect(0)
    others, both = sums[:, 1], sums.sum(axis=1)
    share = others.sum() / both.sum()
    return _within_percent(Effect.of(100 * (share + (others - share * both) / both.mean())))


def _within_percent(effect: Effect) -> Effect:
    if effect.mean is None or effect.low is None:
        return effect
    low, high = mean_interval(effect.mean, effect.mean - effect.low, effect.trials, PERCENT)
    return Effect(effect.trials, effect.mean, low, high)
