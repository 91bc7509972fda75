"""Measure rationales into the long frame: a row for each method, seed, measure and example."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from pandas import DataFrame

from absa.base.errors import AbsaError
from absa.data.words import text_key
from absa.evaluation.case import Case, Context, Measure
from absa.evaluation.measures.robustness import MAP, best_words
from absa.rationales.ranking import Ranked
from absa.records import Example, Floats, Indices, Probe

# `sentence` numbers the different texts: the opinions on one are not independent.
COLUMNS = ["method", "seed", "measure", "length", "example", "sentence", "value"]
ValueRow = tuple[Any, ...]


class ProbedText(NamedTuple):
    """This holds a ranked text, and the model's answers for its rationales if it was asked."""

    ranked: Ranked
    probe: Probe | None


def rationales_to_probe(
    ranked: Ranked, lengths: Iterable[float], measures: Iterable[Measure]
) -> list[Indices]:
    """Return the rationales of a text that the measures need the model's answers for."""
    rationales = [ranked.at_length(length) for length in lengths]
    asking = [measure.probed for measure in measures if measure.probed]
    return sorted({words for each in rationales for ask in asking for words in ask(ranked, each)})


def method_values(
    texts: Mapping[str, Mapping[int, Sequence[ProbedText]]],
    lengths: Sequence[float],
    measures: Mapping[str, Measure],
    context: Context,
) -> DataFrame:
    """Measure each method at each length. All methods and seeds must have the same examples."""
    any_run = next(run for by_seed in texts.values() for run in by_seed.values())
    examples = [text.ranked.example for text in any_run]
    originals = original_places(examples) if MAP in measures.values() else {}
    rows = []
    for (method, by_seed), length in product(texts.items(), lengths):
        for cases in _cases(by_seed, length, context, originals):
            for name, measure in measures.items():
                if measure.by_length:
                    rows += _measure_rows(method, name, measure, cases, length)
                elif length == lengths[0]:
                    rows += _measure_rows(method, name, measure, cases)
    return long_frame(rows)


def choice_rows(
    texts: Sequence[ProbedText],
    choices: Mapping[str, Sequence[Indices]],
    measures: Mapping[str, Measure],
    context: Context,
    seed: int,
) -> list[ValueRow]:
    """Measure several choices of a rationale for each text. Each choice counts as a method."""
    rows = []
    for choice, rationales in choices.items():
        cases = [
            Case(rationale=words, seed=seed, ranked=text.ranked, context=context, probe=text.probe)
            for text, words in zip(texts, rationales, strict=True)
        ]
        for name, measure in measures.items():
            rows += _measure_rows(choice, name, measure, cases)
    return rows


def original_places(examples: Sequence[Example]) -> dict[int, int]:
    """Return the place of each perturbed copy's original, by the place of the copy."""
    by_id: dict[str, list[int]] = {}
    for place, example in enumerate(examples):
        by_id.setdefault(example.id, []).append(place)
    originals = {}
    for place, copy in enumerate(examples):
        named = [at for at in by_id.get(copy.original or "", []) if examples[at] != copy]
        different = {(examples[at].words, examples[at].aspect) for at in named}
        if len(different) > 1:
            raise AbsaError(
                f"map cannot tell which text '{copy.id}' is a perturbed copy of: "
                f"{len(different)} different examples have the id '{copy.original}'. Evaluate "
                "each file alone, or give each original an id of its own."
            )
        if named:
            originals[place] = named[0]
    return originals


def _cases(
    by_seed: Mapping[int, Sequence[ProbedText]],
    length: float,
    context: Context,
    originals: Mapping[int, int],
) -> Iterator[list[Case]]:
    chosen = {seed: [t.ranked.at_length(length) for t in each] for seed, each in by_seed.items()}
    for seed, texts in by_seed.items():
        best = [best_words(ranked, ranked.size(length)) for ranked, _ in texts]
        yield [
            Case(
                rationale=chosen[seed][place],
                seed=seed,
                ranked=ranked,
                context=context,
                probe=probe,
                original=best[originals[place]] if place in originals else None,
                other_seeds=[each[place] for other, each in chosen.items() if other != seed],
            )
            for place, (ranked, probe) in enumerate(texts)
        ]


def _measure_rows(
    method: str, name: str, measure: Measure, cases: Sequence[Case], length: float | None = None
) -> list[ValueRow]:
    given = [measure.value(case) for case in cases]
    has_value = [value is not None for value in given]
    found = np.array([value for value in given if value is not None], dtype=float)
    values = np.full(len(cases), np.nan)
    values[has_value] = _linearised(measure, found) if measure.pool and len(found) else found
    if measure.percent:
        values *= 100
    return [
        row(method, case.seed, name, case.example, value, length)
        for case, value in zip(cases, values.tolist(), strict=True)
    ]


def row(
    method: str,
    seed: int,
    measure: str,
    example: Example,
    value: float,
    length: float | None = None,
) -> ValueRow:
    return method, seed, measure, length, example.id, text_key(example.text), value


def long_frame(rows: Iterable[ValueRow]) -> DataFrame:
    frame = DataFrame(list(rows), columns=COLUMNS).astype({"length": float, "value": float})
    # Examples with one id and one text are told apart by their order, so one that has no value
    # keeps its row if another follows.
    alike = frame.groupby(COLUMNS[:-1], dropna=False)["value"]
    frame = frame[alike.bfill().notna()].reset_index(drop=True)
    return frame.assign(sentence=frame["sentence"].factorize()[0])


def _linearised(measure: Measure, parts: Floats) -> Floats:
    """Return values whose mean is the pooled figure, and which vary as the examples move it."""
    assert measure.pool is not None
    means, step = parts.mean(axis=0), 1e-8
    pooled = measure.pool(means)
    slopes = [(measure.pool(means + step * axis) - pooled) / step for axis in np.eye(len(means))]
    values: Floats = pooled + (parts - means) @ np.array(slopes)
    return values
