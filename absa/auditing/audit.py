"""An audit from start to end: each kind of check, the decision, and two models compared."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from importlib import metadata

import numpy as np

from absa.auditing import shortcuts
from absa.auditing.aspects import check_aspects
from absa.auditing.bias import find_biases, recheck_biases, takes_built_in_groups
from absa.auditing.confirming import contrasts
from absa.auditing.effects import FEWEST_TRIALS, Effect
from absa.auditing.findings import (
    Accuracies,
    AuditRecord,
    Change,
    Disagreement,
    Finding,
    Kind,
    TwoModels,
)
from absa.auditing.groups import group_of
from absa.auditing.phrases import Text
from absa.auditing.runner import AuditRunner, MaskedText
from absa.auditing.slices import Columns, Slice, find_weak_slices, performance, recheck_weak_slices
from absa.auditing.suspects import Judge
from absa.base.errors import AbsaError
from absa.base.seeding import derive_seed, generator
from absa.data.checks import name_a_few
from absa.data.words import fold
from absa.records import Example, Failure
from absa.settings.audit import AuditSettings

# In a smaller corpus, most words are too rare to be found.
TEXTS_TO_PASS = 100


def run_audit(
    runners: Sequence[AuditRunner],
    examples: Sequence[Example],
    settings: AuditSettings,
    seed: int,
    *,
    columns: Columns | None = None,
    earlier: AuditRecord | None = None,
) -> AuditRecord:
    """Audit the first runner's model, and set it against the second's if there is one.

    With `earlier`, only that audit's findings are tested.
    """
    first = runners[0]
    # The order follows from the texts alone, so a shuffled file gives the same audit.
    corpus = sorted(map(Text, examples), key=lambda text: _place(text, seed))
    half = set() if earlier else shortcuts.finding_half(corpus)
    searched = [text for text in corpus if text.key in half]
    scored = [shortcuts.scored_texts(runner, searched, settings.method, seed) for runner in runners]
    known = earlier.findings if earlier else []
    # A recheck asks only about the texts that its findings need.
    predicts_all = not earlier or len(runners) > 1 or bool(_of_kind(known, "weak slice"))
    if predicts_all:
        corpus = _answered(runners, corpus)
    judge = Judge(corpus)
    tests, reliances = shortcuts.find_shortcuts(
        runners, corpus, scored, judge, _of_kind(known, "shortcut"), settings, seed
    )
    has_aspects = not earlier or _of_kind(known, "wrong aspect")
    aspects = [check_aspects(runner, corpus) if has_aspects else None for runner in runners]
    # For each model, a finding about all that was tested, whether or not it holds.
    measured = [
        [*own.findings, *([check[1]] if check else [])]
        for own, check in zip(reliances, aspects, strict=True)
    ]
    if earlier:
        wanted = known
    else:
        groups = {name: members for name, members in settings.words.items() if len(members) > 1}
        for runner, found in zip(runners, measured, strict=True):
            found += find_biases(runner, corpus, groups)
            found += find_weak_slices(runner, corpus, columns or {}, seed)
        wanted = _in_any_model(measured, reliances)
    found_in = [
        _tested_again(runner, corpus, columns or {}, wanted, found)
        for runner, found in zip(runners, measured, strict=True)
    ]

    against = None
    if len(runners) > 1:
        least = max(each.least_effect for each in reliances)
        tested = [each.tested for each in reliances]
        against = TwoModels(
            other=runners[1].model.name,
            examples=len(corpus),
            disagreements=list(_disagreements(runners, examples)),
            contrasts=contrasts(runners, tests, tested, least, settings.false_discovery_rate),
            accuracies=list(_accuracies(runners, corpus, [*found_in[0], *found_in[1]])),
        )
    own = reliances[0]
    record = AuditRecord(
        model=first.model.name,
        labels=list(first.labels),
        examples=len(corpus),
        texts=len({text.key for text in corpus}),
        lexicon=judge.knows_language,
        constant=first.is_constant(),
        arbitrary_effect=own.arbitrary_effect,
        least_effect=own.least_effect,
        tested=sorted(
            own.tested, key=lambda each: (first.labels.index(each.label), -(each.effect.mean or 0))
        ),
        aspects=aspects[0][0] if aspects[0] else None,
        against=against,
        notes=list(_notes(runners, corpus, judge)),
        failures=_failures(runners, examples),
        settings={
            "model": first.model.name,
            "loading": first.model.settings,
            "against": runners[1].model.settings if against else None,
            **settings.model_dump(),
            "method": settings.method or first.quick_method(corpus[0].example),
            "seed": seed,
            "versions": {name: metadata.version(name) for name in ("absa-rationales", "torch")},
        },
        findings=sorted((f for f in found_in[0] if f.severity != "gone"), key=lambda f: f.rank),
        is_recheck=earlier is not None,
        changes=_changes(found_in[1] if against else known, found_in[0]),
        performance=performance(first, corpus) if predicts_all else None,
    )
    return replace(record, gaps=dict(_gaps(record, corpus, len(examples), earlier)))


def with_allowed(record: AuditRecord, names: Collection[str]) -> AuditRecord:
    """Accept the findings and gaps with these names, in any case, and note the unused names."""
    there = [*(finding.what for finding in record.findings), *record.gaps]
    accepted = {fold(name) for name in names}
    notes = list(record.notes)
    if unused := [name for name in names if fold(name) not in map(fold, there)]:
        notes.append(f"These are allowed, but no finding has their name: {name_a_few(unused, 20)}.")
    return replace(record, allowed=[name for name in there if fold(name) in accepted], notes=notes)


def _place(text: Text, seed: int) -> tuple[int, str, int]:
    example = text.example
    own = derive_seed(seed, example.text, example.aspect or "")
    return derive_seed("audit", seed, text.key), text.key, own


def _answered(runners: Sequence[AuditRunner], corpus: Sequence[Text]) -> list[Text]:
    """Return the texts that every model has a prediction for."""
    for runner in runners:
        runner.probabilities([MaskedText(text.example) for text in corpus], "predicting")
    kept = [t for t in corpus if all(runner.has_answered(t.example) for runner in runners)]
    if not kept:
        error = next(error for runner in runners for error in runner.errors.values())
        raise AbsaError(str(error)) from error
    return kept


def _of_kind(findings: Sequence[Finding], kind: Kind) -> list[Finding]:
    return [finding for finding in findings if finding.kind == kind]


def _identity(finding: Finding) -> tuple[str, str, str | None]:
    """A bias is the same one whichever way it points, but a shortcut is not."""
    return finding.kind, finding.what, finding.label if finding.kind == "shortcut" else None


def _in_any_model(
    measured: Sequence[Sequence[Finding]], reliances: Sequence[shortcuts.Reliances]
) -> list[Finding]:
    """Return each finding that holds in one of the models, once."""
    held: dict[tuple[str, str, str | None], Finding] = {}
    for findings, own in zip(measured, reliances, strict=True):
        pieces = {(each.phrase, each.label) for each in own.tested if each.within}
        for finding in _distinct([f for f in findings if (f.what, f.label) not in pieces]):
            held.setdefault(_identity(finding), finding)
    return list(held.values())


def _changes(before: Sequence[Finding], after: Sequence[Finding]) -> list[Change]:
    """Pair the same findings up, the worst first. With nothing before, there are no changes."""
    changes = [Change(before=b, after=a) for b, a in zip(before, after, strict=bool(before))]
    changes = [each for each in changes if {each.before.severity, each.after.severity} != {"gone"}]
    return sorted(changes, key=lambda each: min(each.before.rank, each.after.rank))


def _distinct(findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings that hold, less those that say again what a worse one says."""
    held = sorted((f for f in findings if f.severity != "gone"), key=lambda f: f.rank)
    kept: dict[tuple[str, str], Finding] = {}
    for finding in held:
        as_bad = [each for each in held if each.rank[0] <= finding.rank[0]]
        if not any(_is_a_case_of(finding, each) for each in as_bad):
            kept.setdefault((finding.kind, finding.what), finding)
    return list(kept.values())


def _is_a_case_of(finding: Finding, other: Finding) -> bool:
    """A word for people is a case of its group's bias, and a shortcut's texts are one of it."""
    if (finding.kind, other.kind) == ("shortcut", "bias"):
        return other.what in (finding.what, group_of(finding.what))
    if (finding.kind, other.kind) == ("weak slice", "shortcut"):
        of = Slice(**finding.definition)
        keys = set(shortcuts.phrase_of(other).keys)
        return of.feature == "phrase" and keys.issuperset(of.value.split())
    return False


def _tested_again(
    runner: AuditRunner,
    corpus: Sequence[Text],
    columns: Columns,
    wanted: Sequence[Finding],
    measured: Sequence[Finding],
) -> list[Finding]:
    """Return what each of the wanted findings comes to in this model."""
    found = {_identity(each): each for each in measured}
    missing = [each for each in wanted if _identity(each) not in found]
    again = []
    if biases := _of_kind(missing, "bias"):
        again += recheck_biases(runner, corpus, biases)
    if slices := _of_kind(missing, "weak slice"):
        again += recheck_weak_slices(runner, corpus, columns, slices)
    found |= {_identity(each): each for each in again}
    results = []
    for finding in wanted:
        fresh = found.get(_identity(finding))
        # Too few trials can't show that a finding is gone.
        if fresh is None or (fresh.severity == "gone" and fresh.effect.low is None):
            problem = f'"{finding.what}" could not be tested in these texts, so it still counts.'
            fresh = replace(finding, problem=problem, predictions=0, tried=0, wrong=None, cases=[])
        results.append(fresh)
    return results


def _accuracies(
    runners: Sequence[AuditRunner], corpus: Sequence[Text], findings: Sequence[Finding]
) -> Iterator[Accuracies]:
    """Yield how often the two are right: as the texts are, misled by shortcuts, and without."""
    # Copies of an example are no more evidence than one.
    texts = list({t.example.content: t for t in corpus if t.example.label is not None}.values())
    high = [f for f in _of_kind(findings, "shortcut") if f.severity == "high"]
    phrases = [*map(shortcuts.phrase_of, high)]
    cleaned = [shortcuts.without(text, phrases) for text in texts]
    versions = {
        "as they are": [text.example for text in texts],
        "with the shortcuts pointing the wrong way": list(_misleading(cleaned, high)),
    }
    if cleaned != versions["as they are"]:
        versions["without the shortcuts"] = cleaned
    for name, examples in versions.items():
        for runner in runners:
            runner.probabilities([*map(MaskedText, examples)], f"predicting the texts {name}")
        examples = [e for e in examples if all(runner.has_answered(e) for runner in runners)]
        if examples:
            ours, theirs = (
                100.0 * np.array([e.label in runner.given(MaskedText(e)) for e in examples])
                for runner in runners
            )
            yield Accuracies(
                texts=name,
                accuracy=float(ours.mean()),
                other_accuracy=float(theirs.mean()),
                difference=Effect.of(ours - theirs),
            )


def _misleading(examples: Sequence[Example], found: Sequence[Finding]) -> Iterator[Example]:
    """Yield the examples, each with a shortcut put in that points to another label than its own."""
    for example in examples:
        if others := [each for each in found if each.label != example.label]:
            random = generator("misleading", example.text)
            phrase = shortcuts.phrase_of(others[random.integers(len(others))])
            yield shortcuts.with_phrase(example, phrase, random)


def _disagreements(
    runners: Sequence[AuditRunner], examples: Sequence[Example]
) -> Iterator[Disagreement]:
    for example in examples:
        if all(runner.has_answered(example) for runner in runners):
            one, other = (runner.answer(example).label for runner in runners)
            if one != other:
                yield Disagreement(
                    id=example.id,
                    text=example.text,
                    aspect=example.aspect,
                    label=one,
                    other_label=other,
                    gold_label=example.label,
                )


def _failures(runners: Sequence[AuditRunner], examples: Sequence[Example]) -> list[Failure]:
    """Return the examples on which a model failed, and then those with a failed copy."""
    errors = {example: error for runner in runners for example, error in runner.errors.items()}
    failures = [Failure(at, e.id, str(errors[e])) for at, e in enumerate(examples) if e in errors]
    places = {example.id: at for at, example in enumerate(examples)}
    named = {failure.id for failure in failures}
    for copy, error in errors.items():
        if copy.id not in named:
            named.add(copy.id)
            failures.append(
                Failure(places.get(copy.id, -1), copy.id, f"on an edited text: {error}")
            )
    return failures


def _gaps(
    record: AuditRecord, corpus: Sequence[Text], given: int, earlier: AuditRecord | None
) -> Iterator[tuple[str, str]]:
    """Yield the name and a sentence for each thing that kept the audit from looking."""
    if failures := record.failures:
        ids = name_a_few(each.id or "a test sentence" for each in failures)
        yield (
            "failures",
            f"The model failed on {len(failures):,} of {given:,} examples or on edited copies of "
            f"them ({ids}), so some tests were not run. The first error: {failures[0].reason}",
        )
    if record.constant and record.texts >= shortcuts.FEWEST_TEXTS:
        yield "constant", "The model gave the same answer to every text."
    if earlier:
        if earlier.open_gaps:
            yield "earlier audit", f"The earlier audit was incomplete. {earlier.open_gaps[0]}"
        return
    if record.texts < TEXTS_TO_PASS:
        yield (
            "few texts",
            f"The different texts are only {record.texts}: too few to tell whether the model has "
            f"shortcuts. Give at least {TEXTS_TO_PASS}, and some hundreds to find rarer ones.",
        )
    if not record.lexicon:
        yield (
            "language",
            "Most texts are neither English nor Chinese, so the audit can't tell which words "
            "carry sentiment. Read the words that the model relies on yourself.",
        )
    has_groups = any(len(members) > 1 for members in record.settings["words"].values())
    if not has_groups and not takes_built_in_groups(corpus):
        yield (
            "bias",
            "No bias was tested, since the built-in groups are in English. Give groups in the "
            "texts' language with --group (`words` in Python).",
        )
    aspects = record.aspects
    if aspects and aspects.heeded and len(aspects.cases) < FEWEST_TRIALS:
        yield "aspects", "Too few texts could be given a second opinion to check the aspects."


def _notes(runners: Sequence[AuditRunner], corpus: Sequence[Text], judge: Judge) -> Iterator[str]:
    kept = {text.example for text in corpus}
    for runner in runners:
        model = runner.model
        if cut := sum(len(model.classifier.words_seen(e)) < len(e.words) for e in kept):
            yield f"{cut} texts are longer than {model.name} takes. It never saw their other words."
        yield from runner.notes
    if judge.knows_language and 10 * judge.foreign_texts >= len(corpus):
        yield (
            f"{judge.foreign_texts:,} texts look neither English nor Chinese. Their words may "
            "carry sentiment, so none of them is called a shortcut."
        )
