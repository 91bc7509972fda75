"""What `absa.explain` returns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from absa.report.explanation import Explanation
from absa.report.exports import write_eraser, write_sheet
from absa.report.pages.html import Page, notebook_html
from absa.report.tables.table import Table

if TYPE_CHECKING:
    from pandas import DataFrame

_TOP_WORDS = 12


class Explanations(list[Explanation]):
    """For each example in turn, an explanation by each method."""

    def __init__(
        self,
        explanations: Iterable[Explanation] = (),
        notes: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(explanations)
        self.notes = list(notes)
        self.settings = dict(settings or {})

    @overload
    def __getitem__(self, index: SupportsIndex) -> Explanation: ...
    @overload
    def __getitem__(self, index: slice) -> "Explanations": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Explanation | Explanations":
        if isinstance(index, slice):
            return Explanations(super().__getitem__(index), self.notes, self.settings)
        return super().__getitem__(index)

    def to_frame(self, *, by_word: bool = False) -> "DataFrame":
        """A row an explanation, or a row a word. An unseen word's score is NaN."""
        from pandas import DataFrame

        if not by_word:
            return DataFrame([each.to_dict() for each in self])
        rows = [
            (e.id, e.method, e.label, i, word, *e.offsets[i], e.scores[i], i in e.rationale)
            for e in self
            for i, word in enumerate(e.words)
        ]
        names = [
            "id",
            "method",
            "label",
            "position",
            "word",
            "start",
            "end",
            "score",
            "in_rationale",
        ]
        return DataFrame(rows, columns=names)

    def to_html(self, path: str | PathLike[str]) -> None:
        cases = by_example(self)
        Page(
            title=f"What {self.settings.get('model', 'the model')} relies on",
            notes=self.notes,
            findings=list(prediction_findings(cases)),
            tables=[_frequent_words(self)] if len(cases) > 1 else [],
            cases={"": cases},
            settings=self.settings,
        ).write(Path(path))

    def to_eraser(self, path: str | PathLike[str]) -> None:
        write_eraser(self, Path(path))

    def to_sheet(self, path: str | PathLike[str]) -> None:
        write_sheet(self, Path(path))

    def _repr_html_(self) -> str:
        return notebook_html(notes=self.notes, cases=by_example(self))


def by_example(explanations: Iterable[Explanation]) -> list[list[Explanation]]:
    """Neighbours go together while they are of one example, by different methods."""
    cases: list[list[Explanation]] = []
    for each in explanations:
        if cases and all(
            (other.id, other.text) == (each.id, each.text) and other.method != each.method
            for other in cases[-1]
        ):
            cases[-1].append(each)
        else:
            cases.append([each])
    return cases


def prediction_findings(cases: Sequence[Sequence[Explanation]]) -> Iterator[str]:
    counts = Counter(first.label for first, *_ in cases).most_common()
    yield f"Predictions: {', '.join(f'{count} {label}' for label, count in counts)}."
    if right := [first.label == first.gold_label for first, *_ in cases if first.gold_label]:
        yield (
            f"The model is right on {sum(right)} of the {len(right)} labelled examples "
            f"({sum(right) / len(right):.1%})."
        )


def _frequent_words(explanations: Iterable[Explanation]) -> Table:
    counts: dict[tuple[str, str], Counter[str]] = {}
    for each in explanations:
        seen = [score for score in each.scores if score is not None]
        top = seen.index(max(seen))
        counts.setdefault((each.method, each.label), Counter())[each.words[top].lower()] += 1
    return Table(
        "Deciding words",
        "The words that most often have their text's highest score.",
        ["Method", "Prediction", "Words"],
        [
            [*names, ", ".join(f"{word} ({n})" for word, n in words.most_common(_TOP_WORDS))]
            for names, words in sorted(counts.items())
        ],
    )
