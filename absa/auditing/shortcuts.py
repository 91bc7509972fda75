"""Shortcuts: the phrases without sentiment that a model relies on, and the harm that they do."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from absa.auditing import trials
from absa.auditing.candidates import Candidate, Finder, Scored
from absa.auditing.confirming import (
    Intervention,
    LeastEffect,
    Test,
    arbitrary_effect,
    confirm,
    noise_floor,
    quote,
    screened,
)
from absa.auditing.editing import Edit, edited, gaps
from absa.auditing.effects import FEWEST_TRIALS
from absa.auditing.findings import Case, Finding, Reliance, Severity
from absa.auditing.phrases import Part, Phrase, Text, named_phrase
from absa.auditing.runner import AuditRunner, MaskedText
from absa.auditing.suspects import MAY_HAVE_SENTIMENT, UNKNOWN, Judge, aspect_words
from absa.base.seeding import derive_seed
from absa.rationales.spans import spans
from absa.records import Example, Indices, Span
from absa.settings.audit import AuditSettings

# With fewer different texts, only the words that a user names are tested.
FEWEST_TEXTS = 30
# Of long texts, so many are searched however many words they have.
_MOST_SEARCHED_WORDS, _FEWEST_SEARCHED = 30_000, 100
# The trials of an arbitrary word, and of the parts of a phrase.
_FEW = 16
_WITH_SENTIMENT = 40
_HOST_POOL = 6 * trials.MOST_HOSTS
# Of the whole texts from which a suspect is deleted.
_MOST_WORDS = 20_000
_CASES = 3
# In points of probability.
_STRONG = 25
# In characters. A longer text is shown only after the short ones.
_SHORT = 240


class _Harm(NamedTuple):
    """A phrase does this harm if it adds so many points, and decides so many of all predictions."""

    points: float
    share: float
    fewest: int

    def is_done(self, points: float, share: float, decided: int) -> bool:
        return points >= self.points and share >= self.share and decided >= self.fewest


# A strong shortcut may decide nothing in a test set that has the same leak as the training set.
_WITHOUT_SENTIMENT: dict[Severity, list[_Harm]] = {
    "high": [_Harm(_STRONG, 0.003, 3), _Harm(50, 0, 0)],
    "low": [_Harm(10, 0.005, 3), _Harm(15, 0, 1), _Harm(30, 0, 0)],
}
_PERHAPS_WITH: dict[Severity, list[_Harm]] = {"low": [_Harm(15, 0.005, 3), _Harm(30, 0, 0)]}
# Slang that no dictionary or lexicon has is too rare to decide this much.
_IN_NO_DICTIONARY: dict[Severity, list[_Harm]] = {"high": [_Harm(30, 0.008, 5)], **_PERHAPS_WITH}


class Reliances(NamedTuple):
    """What one model made of the tests, with an entry for each."""

    tested: list[Reliance]
    # A phrase that does no harm has a finding too, which is "gone".
    findings: list[Finding]
    # The median size of what an arbitrary word does, and the bar that follows from it.
    arbitrary_effect: float
    least_effect: float


def finding_half(corpus: Sequence[Text]) -> set[str]:
    """Return the keys of the texts in which candidates are looked for."""
    sizes = {text.key: len(text.folded) for text in corpus}
    if len(sizes) < FEWEST_TEXTS:
        return set()
    half = list(sizes)[1::2]
    fitting = int(np.searchsorted(np.cumsum([sizes[key] for key in half]), _MOST_SEARCHED_WORDS))
    return set(half[: max(fitting, _FEWEST_SEARCHED)])


def scored_texts(
    runner: AuditRunner, texts: Sequence[Text], method: str | None, seed: int
) -> list[Scored]:
    texts = list({(t.example.text, t.example.aspect): t for t in texts}.values())
    scored = []
    # A multi-label model's other labels are no complement of its likeliest.
    for label in (runner.labels if runner.multi_label else [None]) if texts else ():
        records = runner.scores([text.example for text in texts], method, seed, label)
        scored += [
            Scored.of(text, record, runner.given(MaskedText(text.example)), label)
            for text, record in zip(texts, records, strict=True)
            if record
        ]
    return scored


def find_shortcuts(
    runners: Sequence[AuditRunner],
    corpus: Sequence[Text],
    scored: Sequence[Sequence[Scored]],
    judge: Judge,
    earlier: Sequence[Finding],
    settings: AuditSettings,
    seed: int,
) -> tuple[list[Test], list[Reliances]]:
    """Give all the models the same trials: of each one's candidates, and of earlier shortcuts."""
    finders = [Finder(each, corpus, judge.has_sentiment) for each in scored]
    known = {Candidate(phrase_of(each), str(each.label)): each for each in earlier}
    candidates = [*known, *_candidates(finders, runners[0].labels, settings)]
    tested = {key for candidate in candidates for key in candidate.phrase.keys}
    seen = {each.text.key for texts in scored for each in texts}
    neutral = trials.NEUTRAL_WORDS.split()
    neutral = [word for word in neutral if word not in tested] or neutral
    hosts = _hosts(runners, corpus, neutral, seed) if candidates else {}

    @cache
    def salience(key: str) -> tuple[bool, bool, bool]:
        return judge.has_sentiment(key), not key.isalpha(), key in tested

    tests = []
    for candidate in candidates:
        phrase = candidate.phrase
        occurrences = [(text, words) for text in corpus if (words := phrase.words_in(text))]
        unseen = [each for each in occurrences if phrase.named or each[0].key not in seen]
        hiding = list(trials.hidings(unseen, salience, seed))
        passages = hosts[candidate.label]
        tests.append(_test(candidate, judge, known.get(candidate), passages, occurrences, hiding))
    arbitrary = [
        Test(Candidate(word, label), "", (), {"inserting": trials.insertions(word, each)[:_FEW]})
        for word in finders[0].arbitrary_words(seed)
        for label, each in hosts.items()
    ]
    typical = [arbitrary_effect(runner, arbitrary) for runner in runners]
    least = settings.least_effect
    bars = [LeastEffect(least, max(least, noise_floor(each))) for each in typical]
    tests = screened(runners, tests, bars)
    results = []
    for runner, usual, bar in zip(runners, typical, bars, strict=True):
        result = Reliances([], [], usual, bar.without_sentiment)
        confirmed = confirm(runner, tests, bar, settings.false_discovery_rate)
        for test, found in zip(tests, confirmed, strict=True):
            reliance, finding = _weighed(runner, test, found, len(corpus))
            result.tested.append(reliance)
            result.findings.append(_still_high(finding, known.get(test.candidate), test))
        results.append(result)
    return tests, results


def _test(
    candidate: Candidate,
    judge: Judge,
    earlier: Finding | None,
    hosts: Sequence[trials.Passage],
    occurrences: Sequence[tuple[Text, Indices]],
    hiding: list[trials.Trial],
) -> Test:
    phrase, parts = candidate.phrase, []
    if earlier:
        # These texts may lack the phrase, and then tell nothing about it.
        reason, place = earlier.definition["reason"], earlier.definition["place"]
    else:
        reason = judge.reason(phrase)
        place = judge.usual_place(phrase) if reason else "anywhere"
        if reason and (terms := judge.sentiment_terms(phrase)):
            free = trials.lacking(phrase, hosts)[:_FEW]
            parts = [host.trial_of_parts(phrase.forms[0], place, terms) for host in free]
    # No decision rests on a word with sentiment, so it gets fewer trials.
    most = trials.MOST_HOSTS if reason or phrase.named else _WITH_SENTIMENT
    inserting = trials.insertions(phrase, hosts, place)[:most]
    both: dict[Intervention, list[trials.Trial]] = {"inserting": inserting, "hiding": hiding}
    return Test(candidate, reason, occurrences, both, place, parts)


def _still_high(finding: Finding, earlier: Finding | None, test: Test) -> Finding:
    """Keep an earlier shortcut high if it is as strong, and only the texts with it are missing."""
    if earlier is None or earlier.severity != "high" or len(test.occurrences) >= FEWEST_TRIALS:
        return finding
    return replace(finding, severity="high") if (finding.effect.mean or 0) >= _STRONG else finding


def phrase_of(shortcut: Finding) -> Phrase:
    """Return the phrase that a finding of a shortcut is about."""
    definition = shortcut.definition
    forms = tuple(
        tuple(Part(tuple(part["keys"]), tuple(part["pieces"])) for part in form)
        for form in definition["forms"]
    )
    return Phrase(shortcut.what, forms, definition["named"], definition["fixed"])


def without(text: Text, phrases: Iterable[Phrase]) -> Example:
    """Return the example with these phrases deleted, or as it is if nothing would be left."""
    words = {word for phrase in phrases for word in phrase.words_in(text)} - aspect_words(text)
    if not words or len(words) == len(text.folded):
        return text.example
    return edited(text.example, [Edit(*span, "") for span in spans(tuple(sorted(words)))])[0]


def with_phrase(example: Example, phrase: Phrase, random: np.random.Generator) -> Example:
    """Return the example with a phrase put in: at its start, at its end, or anywhere."""
    form = phrase.forms[random.integers(len(phrase.forms))]
    places = np.sort(random.choice(gaps(example), len(form))).tolist()
    if len(form) == 1:
        places = [int(random.choice([0, len(example.words), *places]))]
    return edited(example, map(Edit, places, places, (part.written for part in form)))[0]


def _candidates(
    finders: Sequence[Finder], labels: Sequence[str], settings: AuditSettings
) -> list[Candidate]:
    found = [each for finder in finders for each in finder.candidates(labels, settings.candidates)]
    named = [
        Candidate(named_phrase(*group), label)
        for group in settings.words.items()
        for label in labels
    ]
    # A named phrase takes the place of the same phrase as it was found.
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
    hosts = [trials.Passage(text, neutral, seed) for text in texts]
    rows = [MaskedText(host.example) for host in hosts]
    answers = np.array([runner.probabilities(rows, "choosing passages") for runner in runners])
    given = [{label for runner in runners for label in runner.given(row)} for row in rows]
    return {
        label: trials.hosts_for(
            hosts, np.array([label not in each for each in given]), answers[:, :, at].max(axis=0)
        )
        for at, label in enumerate(runners[0].labels)
    }


class _Deletion(NamedTuple):
    whole: Example
    marks: list[Span]
    copy: Example


def _weighed(
    runner: AuditRunner, test: Test, found: Reliance, examples: int
) -> tuple[Reliance, Finding]:
    """Delete a suspect from the texts that get its label, and count the answers that change."""
    label = found.label
    occurrences = test.occurrences if found.reason else ()
    runner.probabilities([MaskedText(text.example) for text, _ in occurrences], "predicting")
    given = [
        (text, words)
        for text, words in occurrences
        if runner.has_answered(text.example) and label in runner.given(MaskedText(text.example))
    ]
    tried = _deletions(runner, test.candidate.phrase, given)
    decided = [each for each in tried if label not in runner.given(MaskedText(each.copy))]
    at = runner.labels.index(label)

    def probability(example: Example) -> float:
        return float(runner.known(MaskedText(example))[at])

    def how_telling(each: _Deletion) -> tuple[bool, bool, float]:
        is_wrong = each.whole.label not in (None, label)
        margin = min(probability(each.whole), 1 - probability(each.copy))
        return is_wrong, len(each.whole.text) <= _SHORT, margin

    decided.sort(key=how_telling, reverse=True)
    wrong = sum(each.whole.label not in (None, label) for each in decided)
    if found.reason:
        found = replace(
            found,
            predictions=len(tried),
            decides=len(decided),
            decides_wrongly=wrong if any(each.whole.label for each in tried) else None,
        )
    if decided:
        quotes = [
            quote(whole, marks, "hidden", probability(whole), probability(copy))
            for whole, marks, copy in decided[: _CASES + 1]
        ]
        found = replace(found, quotes=quotes + [q for q in found.quotes if q.change == "inserted"])
    share = len(decided) / max(len(tried), 1) * len(given) / examples
    cases = [
        _case(runner, whole, (whole, marks), (copy, ())) for whole, marks, copy in decided[:_CASES]
    ]
    flips = _flips(runner, test)
    return found, _finding(test, found, _severity(found, share), cases, flips)


def _deletions(
    runner: AuditRunner, phrase: Phrase, occurrences: Sequence[tuple[Text, Indices]]
) -> list[_Deletion]:
    deletions, size = [], 0
    # The same texts for every seed, so that the count is too.
    for text, words in sorted(occurrences, key=lambda each: derive_seed(each[0].example.content)):
        whole, copy = text.example, without(text, [phrase])
        if copy is not whole and size < _MOST_WORDS:
            marks = [(whole.offsets[a][0], whole.offsets[b - 1][1]) for a, b in spans(words)]
            deletions.append(_Deletion(whole, marks, copy))
            size += len(whole.words)
    runner.probabilities([MaskedText(each.copy) for each in deletions], "deleting a suspect")
    return [each for each in deletions if runner.has_answered(each.copy)]


def _flips(runner: AuditRunner, test: Test) -> list[Case]:
    """Return the passages that get the label only once the phrase is put in."""
    label, cases = test.candidate.label, []
    for trial in test.trials["inserting"]:
        host, copy = trial.host, trial.example
        answered = runner.has_answered(host) and runner.has_answered(copy)
        if answered and label in {*runner.given(MaskedText(copy))} - {
            *runner.given(MaskedText(host))
        }:
            cases.append(_case(runner, replace(host, label=None), (host, ()), (copy, trial.marks)))
    return sorted(cases, key=lambda c: -min(e.probability for e in (c.before, c.after) if e))


def _case(
    runner: AuditRunner,
    of: Example,
    before: tuple[Example, Sequence[Span]],
    after: tuple[Example, Sequence[Span]],
) -> Case:
    return Case(
        id=of.id,
        aspect=of.aspect,
        gold_label=of.label,
        before=runner.answer(*before),
        after=runner.answer(*after),
    )


def _severity(found: Reliance, share: float) -> Severity:
    if not found.reason:
        return "gone"
    bars = _PERHAPS_WITH if found.reason in MAY_HAVE_SENTIMENT else _WITHOUT_SENTIMENT
    for severity, harms in (_IN_NO_DICTIONARY if found.reason == UNKNOWN else bars).items():
        if any(harm.is_done(found.effect.mean or 0, share, found.decides or 0) for harm in harms):
            return severity
    return "gone"


def _finding(
    test: Test, found: Reliance, severity: Severity, decided: list[Case], flips: list[Case]
) -> Finding:
    phrase, label = test.candidate
    name = phrase.name if len(phrase.forms) > 1 else " … ".join(p.written for p in phrase.forms[0])
    is_unsure = severity != "high" and test.reason in MAY_HAVE_SENTIMENT
    if is_unsure:
        problem = f'"{name}" pushes the answer towards {label}, and may carry no opinion.'
        advice = "Read its texts. If it does carry an opinion in them, the model is right."
    else:
        problem = f'"{name}" pushes the answer towards {label}, though it is no opinion.'
        advice = (
            "Spread it over the labels in the training data and train again (absa rebalance), or "
            "teach the model to ignore it (absa repair)."
        )
    if found.decides:
        problem += (
            f" It decides {found.decides:,} of the {found.predictions:,} {label} answers to texts "
            "that have it"
        )
        if found.decides_wrongly is not None:
            problem += f", {found.decides_wrongly or 'none'} of them wrongly"
        problem += "."
    if flips:
        problem += f" Added to {found.inserting.trials} other texts, it turns {len(flips)} {label}."
    # Where it makes no error in these texts, putting it into another shows the harm better.
    one, other = (decided, flips) if found.decides_wrongly else (flips, decided)
    cases = one[:1] + other[:1] + one[1:3] + other[1:2]
    return Finding(
        kind="shortcut",
        what=phrase.name,
        severity=severity,
        label=label,
        predictions=found.decides or 0,
        tried=found.predictions or 0,
        wrong=found.decides_wrongly,
        effect=found.effect,
        problem=problem,
        advice=advice,
        cases=sorted(cases, key=lambda case: len(case.before.text) > _SHORT)[:_CASES],
        definition={
            "forms": [
                [{"keys": list(part.keys), "pieces": list(part.pieces)} for part in form]
                for form in phrase.forms
            ],
            "named": phrase.named,
            "fixed": phrase.fixed,
            "reason": test.reason,
            "place": test.place,
        },
    )
