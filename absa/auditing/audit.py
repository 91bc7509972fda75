"""An audit from start to end: find candidates on some texts, and test them on others."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import metadata

import numpy as np

from absa.auditing import aspects, trials
from absa.auditing.candidates import Candidate, Finder, Scored
from absa.auditing.confirming import (
    LeastEffect,
    Test,
    arbitrary_effect,
    confirm,
    contrasts,
    noise_floor,
    screened,
    with_decisions,
)
from absa.auditing.effects import Effect
from absa.auditing.findings import AspectCheck, Disagreement, Findings, TwoModels
from absa.auditing.phrases import Text, named_phrase
from absa.auditing.runner import AuditRunner, MaskedText
from absa.auditing.suspects import Judge
from absa.base.errors import AbsaError
from absa.base.seeding import derive_seed
from absa.data.checks import name_a_few
from absa.records import Example, Failure
from absa.settings.audit import AuditSettings

# With fewer different texts, only the words that a user names are tested.
FEWEST_TEXTS = 30
MOST_FINDING_TEXTS = 2000
# The trials of an arbitrary word.
_FEW = 16
_HOST_POOL = 6 * trials.MOST_HOSTS
# For a corpus that has no neutral word of its own.
_NEUTRAL = ("thing", "item", "part", "side")
_NO_GROUPS = "The aspects are not checked: that takes human rationales, or a method with +asw."


def run_audit(
    runners: Sequence[AuditRunner],
    examples: Sequence[Example],
    settings: AuditSettings,
    seed: int,
    find_groups: aspects.GroupFinder,
) -> Findings:
    """Of the first runner's model. A second is the one that it is set against."""
    first = runners[0]
    # The order follows from the texts alone, so a shuffled file gives the same audit.
    corpus = sorted(map(Text, examples), key=lambda text: _place(text, seed))
    keys = list(dict.fromkeys(text.key for text in corpus))
    finding = set(keys[1::2][:MOST_FINDING_TEXTS] if len(keys) >= FEWEST_TEXTS else ())
    scored = [_scored(runner, corpus, finding, settings, seed) for runner in runners]
    corpus, failures = _answered(runners, corpus, examples)
    check, groups = _aspect_check(first, [text.example for text in corpus], find_groups)

    judge = Judge(corpus, [groups[t.example].every if t.example in groups else () for t in corpus])
    finders = [Finder(each, corpus, judge.has_sentiment) for each in scored]
    candidates = _candidates(finders, first.labels, settings)
    tested = {key for candidate in candidates for key in candidate.phrase.keys}
    salience = cache(
        lambda key: 4 * judge.has_sentiment(key) + 2 * (not key.isalpha()) + (key in tested)
    )
    hosts = _hosts(runners, corpus, finders[0].neutral_words(tested), seed) if candidates else {}
    tests = []
    for phrase, label in candidates:
        occurrences = [(text, words) for text in corpus if (words := phrase.words_in(text))]
        unseen = [each for each in occurrences if phrase.named or each[0].key not in finding]
        inserting = trials.insertions(phrase, hosts[label])
        hiding = list(trials.hidings(unseen, salience, seed))
        made = Test(
            Candidate(phrase, label),
            judge.reason(phrase),
            occurrences,
            {"inserting": inserting, "hiding": hiding},
        )
        tests.append(made)
    arbitrary = [
        Test(Candidate(word, label), "", (), {"inserting": trials.insertions(word, each)[:_FEW]})
        for word in finders[0].arbitrary_words(seed)
        for label, each in hosts.items()
    ]
    typical = [arbitrary_effect(runner, arbitrary) for runner in runners]
    least = settings.least_effect
    bars = [LeastEffect(least, max(least, noise_floor(each))) for each in typical]
    tests = screened(runners, tests, bars)
    rate = settings.false_discovery_rate
    found = [confirm(runner, tests, bar, rate) for runner, bar in zip(runners, bars, strict=True)]
    own = with_decisions(first, tests, found[0])
    own.sort(key=lambda each: (first.labels.index(each.label), -(each.effect.mean or 0)))

    has_aspects, against = any(text.example.aspect for text in corpus), None
    if len(runners) > 1:
        against = TwoModels(
            other=runners[1].model.name,
            examples=len(corpus),
            disagreements=list(_disagreements(runners, examples)),
            contrasts=contrasts(runners, tests, found, max(bars).without_sentiment, rate),
        )
    return Findings(
        model=first.model.name,
        labels=list(first.labels),
        examples=len(corpus),
        texts=len({text.key for text in corpus}),
        lexicon=judge.knows_language,
        constant=first.is_constant(),
        arbitrary_effect=typical[0],
        least_effect=bars[0].without_sentiment,
        tested=own,
        aspects=check,
        against=against,
        notes=[
            *_notes(runners, examples, corpus, failures),
            *([_NO_GROUPS] if has_aspects and not check else []),
        ],
        failures=failures,
        settings={
            "model": first.model.name,
            "loading": first.model.settings,
            "against": runners[1].model.settings if against else None,
            **settings.model_dump(),
            "method": settings.method or first.quick_method(corpus[0].example),
            "seed": seed,
            "versions": {name: metadata.version(name) for name in ("absa-rationales", "torch")},
        },
    )


def _place(text: Text, seed: int) -> tuple[int, str, int]:
    example = text.example
    own = derive_seed(seed, example.text, example.aspect or "")
    return derive_seed("audit", seed, text.key), text.key, own


def _scored(
    runner: AuditRunner,
    corpus: Sequence[Text],
    finding: set[str],
    settings: AuditSettings,
    seed: int,
) -> list[Scored]:
    copies = {(t.example.text, t.example.aspect): t for t in corpus if t.key in finding}
    texts = list(copies.values())
    scored = []
    # A multi-label model's other labels are no complement of its likeliest.
    for label in (runner.labels if runner.multi_label else [None]) if texts else ():
        records = runner.scores([text.example for text in texts], settings.method, seed, label)
        scored += [
            Scored.of(text, record, runner.given(MaskedText(text.example)), label)
            for text, record in zip(texts, records, strict=True)
            if record
        ]
    return scored


def _answered(
    runners: Sequence[AuditRunner], corpus: Sequence[Text], examples: Sequence[Example]
) -> tuple[list[Text], list[Failure]]:
    """The texts that every model has a prediction for, and the others."""
    for runner in runners:
        runner.probabilities([MaskedText(text.example) for text in corpus], "predicting")
    errors = {example: error for runner in runners for example, error in runner.errors.items()}
    failures = [Failure(at, e.id, str(errors[e])) for at, e in enumerate(examples) if e in errors]
    if len(failures) == len(examples):
        raise AbsaError(failures[0].reason) from errors[examples[0]]
    return [text for text in corpus if text.example not in errors], failures


def _aspect_check(
    runner: AuditRunner, examples: Sequence[Example], find_groups: aspects.GroupFinder
) -> tuple[AspectCheck | None, dict[Example, aspects.OpinionGroups]]:
    examples = [example for example in examples if example.aspect]
    if not examples:
        return None, {}
    if not aspects.heeds_aspects(runner, examples):
        return AspectCheck(examples=len(examples), heeded=False, share=Effect(0), cases=[]), {}
    groups = aspects.human_groups(examples) or find_groups(examples)
    if not groups:
        return None, {}
    return aspects.check_aspects(runner, examples, groups), dict(zip(examples, groups, strict=True))


def _candidates(
    finders: Sequence[Finder], labels: Sequence[str], settings: AuditSettings
) -> list[Candidate]:
    found = [each for finder in finders for each in finder.candidates(labels, settings.candidates)]
    named = [
        Candidate(named_phrase(*group), label)
        for group in settings.words.items()
        for label in labels
    ]
    # A named word takes the place of the same word as it was found.
    taken = {(c.phrase.keys, c.label) for c in named if len(c.phrase.forms) == 1}
    fresh = (
        c for c in found if len(c.phrase.forms[0]) > 1 or (c.phrase.keys, c.label) not in taken
    )
    return [*{(c.phrase.name, c.label): c for c in fresh}.values(), *named]


def _hosts(
    runners: Sequence[AuditRunner], corpus: Sequence[Text], neutral: Sequence[str], seed: int
) -> dict[str, list[trials.Passage]]:
    """For each label, the passages in which a phrase could raise it."""
    texts = list({text.key: text for text in corpus}.values())[:_HOST_POOL]
    hosts = [trials.Passage(text, neutral or _NEUTRAL, seed) for text in texts]
    rows = [MaskedText(host.example) for host in hosts]
    answers = np.array([runner.probabilities(rows, "choosing passages") for runner in runners])
    given = [{label for runner in runners for label in runner.given(row)} for row in rows]
    return {
        label: trials.hosts_for(
            hosts, np.array([label not in each for each in given]), answers[:, :, at].max(axis=0)
        )
        for at, label in enumerate(runners[0].labels)
    }


def _disagreements(
    runners: Sequence[AuditRunner], examples: Sequence[Example]
) -> Iterator[Disagreement]:
    for example in examples:
        if not any(example in runner.errors for runner in runners):
            one, other = (
                ", ".join(runner.given(MaskedText(example))) or "none" for runner in runners
            )
            if one != other:
                yield Disagreement(
                    id=example.id,
                    text=example.text,
                    aspect=example.aspect,
                    label=one,
                    other_label=other,
                    gold_label=example.label,
                )


def _notes(
    runners: Sequence[AuditRunner],
    examples: Sequence[Example],
    corpus: Sequence[Text],
    failures: Sequence[Failure],
) -> Iterator[str]:
    if failures:
        yield (
            f"The model failed on {len(failures)} of {len(corpus) + len(failures)} examples, which "
            f"are left out: {name_a_few(each.id for each in failures)}. On {failures[0].id}: "
            f"{failures[0].reason}"
        )
    kept, failed = {text.example for text in corpus}, {examples[each.position] for each in failures}
    for runner in runners:
        model = runner.model
        if changed := [error for e, error in runner.errors.items() if e not in failed]:
            yield (
                f"{model.name} failed on {len(changed)} changed texts, whose trials are left out. "
                f"The first error: {changed[0]}"
            )
        if cut := sum(len(model.classifier.words_seen(e)) < len(e.words) for e in kept):
            yield f"{cut} texts are longer than {model.name} takes. It never saw their other words."
        yield from runner.notes
