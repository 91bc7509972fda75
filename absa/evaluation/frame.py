"""The long frame: a row for each method, seed, measure, length and example."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from pandas import DataFrame

from absa.data.words import text_key
from absa.evaluation.case import Case, Context, Measure
from absa.evaluation.measures.robustness import best_words
from absa.rationales.ranking import Ranked
from absa.records import Example, Floats, Indices, Probe

# `sentence` numbers the different texts: the opinions on one are not independent.
COLUMNS = ["method", "seed", "measure", "length", "example", "sentence", "value"]
Row = tuple[Any, ...]


class Probed(NamedTuple):
    ranked: Ranked
    probe: Probe | None


def rationales_to_probe(
    ranked: Ranked, lengths: Iterable[float], measures: Iterable[Measure]
) -> list[Indices]:
    rationales = [ranked.at_length(length) for length in lengths]
    asking = [measure.probed for measure in measures if measure.probed]
    return sorted({words for each in rationales for ask in asking for words in ask(ranked, each)})


def method_values(
    texts: Mapping[str, Mapping[int, Sequence[Probed]]],
    lengths: Sequence[float],
    measures: Mapping[str, Measure],
    context: Context,
) -> DataFrame:
    """`texts` has the same examples for each method and seed."""
    rows = [
        row
        for method, by_seed in texts.items()
        for length in lengths
        for cases in _cases(by_seed, length, context)
        for name, measure in measures.items()
        if measure.by_length or length == lengths[0]
        for row in measure_rows(method, name, measure, cases, length if measure.by_length else None)
    ]
    return long_frame(rows)


def _cases(
    by_seed: Mapping[int, Sequence[Probed]], length: float, context: Context
) -> Iterator[list[Case]]:
    chosen = {seed: [t.ranked.at_length(length) for t in each] for seed, each in by_seed.items()}
    for seed, texts in by_seed.items():
        best = {r.example.id: best_words(r, r.size(length)) for r, _ in texts}
        yield [
            Case(
                rationale=chosen[seed][place],
                seed=seed,
                ranked=ranked,
                context=context,
                probe=probe,
                original=best.get(ranked.example.original or ""),
                other_seeds=[each[place] for other, each in chosen.items() if other != seed],
            )
            for place, (ranked, probe) in enumerate(texts)
        ]


def measure_rows(
    method: str, name: str, measure: Measure, cases: Sequence[Case], length: float | None = None
) -> list[Row]:
    found = [(case, value) for case in cases if (value := measure.value(case)) is not None]
    values = np.array([value for _, value in found], dtype=float)
    if found and measure.pool:
        values = _linearised(measure, values)
    return [
        row(
            method, case.seed, name, case.example, 100 * value if measure.percent else value, length
        )
        for (case, _), value in zip(found, values.tolist(), strict=True)
    ]


def row(
    method: str,
    seed: int,
    measure: str,
    example: Example,
    value: float,
    length: float | None = None,
) -> Row:
    return method, seed, measure, length, example.id, text_key(example.text), value


def long_frame(rows: Iterable[Row]) -> DataFrame:
    frame = DataFrame(list(rows), columns=COLUMNS).astype({"length": float, "value": float})
    return frame.assign(sentence=frame["sentence"].factorize()[0])


def _linearised(measure: Measure, parts: Floats) -> Floats:
    """Values whose mean is the pooled figure, and which vary as the examples move that figure."""
    assert measure.pool is not None
    means, step = parts.mean(axis=0), 1e-8
    pooled = measure.pool(means)
    slopes = [(measure.pool(means + step * axis) - pooled) / step for axis in np.eye(len(means))]
    values: Floats = pooled + (parts - means) @ np.array(slopes)
    return values
