"""How often a model is right, and the kinds of text on which it is right less often.

A slice is found on one half of the texts and confirmed on the other, both ways round.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import hypergeom

from absa.asw.rule_table import NEGATORS
from absa.auditing.effects import Effect
from absa.auditing.findings import Case, Finding, Performance, Severity
from absa.auditing.phrases import Text
from absa.auditing.runner import AuditRunner, MaskedText
from absa.base.seeding import derive_seed
from absa.data.words import is_chinese
from absa.records import Example, Indices, Ints, Mask

Columns = Mapping[str, Mapping[Example, str]]

# The share of the runs that may call a slice weak when errors fall at random.
_FALSE_ALARMS = 0.05
_FEWEST_TEXTS = 5
# Of each half's candidates, at most so many are tested, and only those that stand out so far.
_MOST_CANDIDATES = 8
_LEAST_Z = 2.0
# Points of accuracy. A smaller gap is not worth a finding.
_LEAST_GAP = 10.0
# To stop a release, the gap's interval lies above this, and its extra errors are such a share
# of all predictions.
_HIGH_GAP, _HIGH_SHARE = 25.0, 0.02
_CONTRASTS = {"but", "however", "although", "though", "despite", "whereas", "但", "却", "虽"}
_Z_95 = 1.96


class Slice(NamedTuple):
    """The texts that have a feature and, if one is given, a true label."""

    # "negation", "contrast", "shorter", "longer", "phrase", or "column".
    feature: str
    value: str = ""
    column: str = ""
    label: str | None = None

    @property
    def name(self) -> str:
        """Return a name that has no figure in it, and so is the same on another corpus."""
        texts = f"{self.label} texts" if self.label else "texts"
        return {
            "negation": f"{texts} with a negation",
            "contrast": f"{texts} with a contrast",
            "shorter": f"short {texts}",
            "longer": f"long {texts}",
            "phrase": f'{texts} with "{self.value}"',
            "column": f"{texts} with {self.column} = {self.value}",
        }[self.feature]


class _Table:
    """The labelled examples, whether each is answered wrongly, and the features that each has."""

    def __init__(self, runner: AuditRunner, corpus: Sequence[Text], columns: Columns) -> None:
        self.runner = runner
        self.texts = [text for text in corpus if text.example.label is not None]
        examples = [text.example for text in self.texts]
        self.labels = np.array([example.label for example in examples], dtype=str)
        self.wrong = np.array([e.label not in runner.given(MaskedText(e)) for e in examples], bool)
        self.lengths = np.array([len(example.words) for example in examples])
        # The copies of a text, and the opinions on it, err together. A test counts one of them.
        self.distinct = np.zeros(len(examples), dtype=bool)
        self.distinct[[*{text.key: at for at, text in enumerate(self.texts)}.values()]] = True
        self.rows: dict[Slice, list[int]] = {}
        for at, text in enumerate(self.texts):
            for feature in {*_word_features(text), *_column_features(text.example, columns)}:
                self.rows.setdefault(feature, []).append(at)

    def slices(self) -> Iterator[Slice]:
        short, long = (str(int(each)) for each in np.quantile(self.lengths, [0.2, 0.8]))
        common = sorted(each for each, rows in self.rows.items() if len(rows) >= 2 * _FEWEST_TEXTS)
        for each in (Slice("shorter", short), Slice("longer", long), *common):
            yield each
            # Of course the positive texts with "awful" are hard, so a phrase is not split by label.
            if each.feature != "phrase":
                yield from (
                    each._replace(label=label) for label in sorted(set(self.labels.tolist()))
                )

    def members(self, of: Slice) -> Ints:
        if of.feature == "shorter":
            rows = np.flatnonzero(self.lengths <= int(of.value))
        elif of.feature == "longer":
            rows = np.flatnonzero(self.lengths >= int(of.value))
        else:
            rows = np.array(self.rows.get(of._replace(label=None), []), dtype=int)
        return rows if of.label is None else rows[self.labels[rows] == of.label]


class _Errors:
    """Sets a slice's errors against those of the other texts with the same labels.

    Otherwise any slice that is rich in a hard label would look weak.
    """

    def __init__(self, table: _Table, among: Mask) -> None:
        self._among, self._wrong = among, table.wrong
        names, self._labels = np.unique(table.labels, return_inverse=True)
        self._size = len(names)
        self._texts, self._errors = self._counts(np.flatnonzero(among))

    def z_score(self, inside: Ints) -> float:
        texts, errors = self._counts(inside)
        every = np.maximum(self._texts, 1)
        rate = self._errors / every
        variance = (texts * rate * (1 - rate) * (1 - texts / every)).sum()
        if texts.sum() < _FEWEST_TEXTS or variance == 0:
            return 0.0
        return float((errors.sum() - texts @ rate) / np.sqrt(variance))

    def p_value(self, inside: Ints) -> float:
        """Return the exact chance of so many errors, if they fell at random within each label."""
        texts, errors = self._counts(inside)
        chances = np.ones(1)
        for every, wrong, drawn in zip(self._texts, self._errors, texts, strict=True):
            if drawn:
                own = hypergeom.pmf(np.arange(drawn + 1), every, wrong, drawn)
                chances = np.convolve(chances, own)
        return float(chances[errors.sum() :].sum())

    def gap(self, inside: Ints) -> Effect:
        """Return the points of accuracy that the slice lacks, with a 95% interval."""
        texts, errors = self._counts(inside)
        others, other_errors = self._texts - texts, self._errors - errors
        count = int(texts.sum())
        if count < _FEWEST_TEXTS or not others[texts > 0].all():
            return Effect(count)
        shares = texts / count
        mean = errors.sum() / count - shares @ (other_errors / np.maximum(others, 1))
        # Agresti and Caffo's interval adds a right and a wrong answer to each side.
        own, theirs = (errors.sum() + 1) / (count + 2), (other_errors + 1) / (others + 2)
        variance = own * (1 - own) / (count + 2) + shares**2 @ (
            theirs * (1 - theirs) / (others + 2)
        )
        margin = _Z_95 * np.sqrt(variance)
        points = 100 * np.clip([mean, mean - margin, mean + margin], -1, 1)
        return Effect(count, *points.tolist())

    def _counts(self, inside: Ints) -> tuple[Ints, Ints]:
        rows = inside[self._among[inside]]
        labels = self._labels[rows]
        errors = labels[self._wrong[rows]]
        return np.bincount(labels, minlength=self._size), np.bincount(errors, minlength=self._size)


def performance(runner: AuditRunner, corpus: Sequence[Text]) -> Performance | None:
    """Return the accuracy, macro-F1 and confusion table, or None if no example has a label."""
    examples = [text.example for text in corpus if text.example.label is not None]
    if not examples:
        return None
    given = [runner.given(MaskedText(example)) for example in examples]
    pairs = Counter(
        (e.label, label) for e, own in zip(examples, given, strict=True) for label in own
    )
    true = Counter(example.label for example in examples)
    answered = Counter(label for own in given for label in own)
    used = [label for label in runner.labels if true[label] or answered[label]]
    f1 = [2 * pairs[label, label] / (true[label] + answered[label]) for label in used]
    return Performance(
        examples=len(examples),
        accuracy=100 * sum(pairs[label, label] for label in used) / len(examples),
        macro_f1=100 * float(np.mean(f1)),
        confusion={gold: {label: pairs[gold, label] for label in used} for gold in used},
    )


def find_weak_slices(
    runner: AuditRunner, corpus: Sequence[Text], columns: Columns, seed: int
) -> list[Finding]:
    """Return the slices in which the model errs more often than in other texts of their labels."""
    table = _Table(runner, corpus, columns)
    if not table.wrong.any():
        return []
    slices = list(table.slices())
    first = np.array([derive_seed("slices", seed, text.key) % 2 == 0 for text in table.texts])
    confirmed = []
    for half in (first, ~first):
        candidates = _strongest(table, slices, table.distinct & half)
        other = _Errors(table, table.distinct & ~half)
        # The n-th candidate gets 1/2^n of this half's false alarms.
        for rank, each in enumerate(candidates, start=1):
            if other.p_value(table.members(each)) <= _FALSE_ALARMS / 2 / 2**rank:
                confirmed.append(each)
    kept = _strongest(table, list(dict.fromkeys(confirmed)), table.distinct)
    findings = [_finding(table, each) for each in kept]
    return [finding for finding in findings if finding.severity != "gone"]


def recheck_weak_slices(
    runner: AuditRunner, corpus: Sequence[Text], columns: Columns, earlier: Sequence[Finding]
) -> list[Finding]:
    """Measure each slice again. One that can't be measured keeps its severity."""
    table, found = _Table(runner, corpus, columns), []
    for finding in earlier:
        each = Slice(**finding.definition)
        if _Errors(table, table.distinct).gap(table.members(each)).mean is None:
            problem = "It was not tested again, since too few labelled texts are of this kind."
            untested: dict[str, Any] = {"predictions": 0, "tried": 0, "wrong": None, "cases": []}
            found.append(replace(finding, problem=problem, **untested))
        else:
            found.append(replace(_finding(table, each), what=finding.what))
    return found


def _strongest(table: _Table, slices: Sequence[Slice], among: Mask) -> list[Slice]:
    """Return the slices that stand out most, each on the texts that the earlier ones leave.

    So "not" and "is not" are not listed again after the negations.
    """
    chosen: list[Slice] = []
    among = among.copy()
    while slices and len(chosen) < _MOST_CANDIDATES:
        errors = _Errors(table, among)
        scores = {each: errors.z_score(table.members(each)) for each in slices}
        slices = [each for each in slices if scores[each] >= _LEAST_Z]
        if slices:
            # There are thousands of phrases, so one of them stands out a little by chance alone.
            best = max(slices, key=lambda each: scores[each] - _handicap(each))
            chosen.append(best)
            among[table.members(best)] = False
    return chosen


def _handicap(of: Slice) -> float:
    if of.feature == "phrase":
        return 1.0
    return 0.3 if of.label else 0.0


def _word_features(text: Text) -> dict[Slice, list[int]]:
    """Return each feature of a text's words, with the words that give it."""
    found: dict[Slice, list[int]] = {}
    for at, word in enumerate(text.folded):
        if word in NEGATORS:
            found.setdefault(Slice("negation"), []).append(at)
        if word in _CONTRASTS:
            found.setdefault(Slice("contrast"), []).append(at)
        found.setdefault(Slice("phrase", word), []).append(at)
        if at:
            pair = ("" if is_chinese(word) else " ").join(text.folded[at - 1 : at + 1])
            found.setdefault(Slice("phrase", pair), []).extend((at - 1, at))
    return found


def _column_features(example: Example, columns: Columns) -> Iterator[Slice]:
    values = {"aspect": example.aspect, "domain": example.domain}
    values |= {name: column.get(example) for name, column in columns.items()}
    return (Slice("column", value, name) for name, value in values.items() if value)


def _finding(table: _Table, of: Slice) -> Finding:
    inside = table.members(of)
    rows, count = inside[table.wrong[inside]], len(inside)
    gap = _Errors(table, table.distinct).gap(inside)
    accuracy = 100 - 100 * len(rows) / count
    elsewhere = accuracy + (_Errors(table, np.ones_like(table.wrong)).gap(inside).mean or 0)
    kind = of.name
    if of.feature in ("shorter", "longer"):
        kind += f" ({of.value} words or {'fewer' if of.feature == 'shorter' else 'more'})"
    others = f"other {of.label} texts" if of.label else "other texts with the same labels"
    shortest = sorted(rows, key=lambda at: (table.lengths[at], table.texts[at].key))
    return Finding(
        kind="weak slice",
        what=of.name,
        severity=_severity(gap, int(table.distinct.sum())),
        predictions=len(rows),
        tried=count,
        wrong=len(rows),
        effect=gap,
        problem=(
            f"The model is right on {accuracy:.0f}% of the {count:,} {kind}, against "
            f"{elsewhere:.0f}% of {others}."
        ),
        advice="Check the labels of these texts, and if they are right, train on more like them.",
        cases=[_case(table, table.texts[at], of) for at in shortest[:3]],
        definition=of._asdict(),
    )


def _severity(gap: Effect, texts: int) -> Severity:
    if gap.mean is None or gap.low is None or gap.mean < _LEAST_GAP or gap.low <= 0:
        return "gone"
    if gap.low > _HIGH_GAP and gap.mean / 100 * gap.trials >= _HIGH_SHARE * texts:
        return "high"
    return "low"


def _case(table: _Table, text: Text, of: Slice) -> Case:
    example = text.example
    words: Indices = tuple(_word_features(text).get(of._replace(label=None), ()))
    answer = table.runner.answer(example, [example.offsets[word] for word in sorted(set(words))])
    return Case(id=example.id, aspect=example.aspect, gold_label=example.label, before=answer)
