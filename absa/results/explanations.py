"""`absa.explain` returns a list of explanations that can be saved, drawn and exported."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from absa.base.errors import AbsaError
from absa.base.storage import FilePath, save, written
from absa.base.terminal import printable
from absa.records import Failure
from absa.report.exports import write_eraser, write_sheet
from absa.report.latex import latex_texts
from absa.report.pages.html import Page, notebook_html
from absa.report.tables.table import Table
from absa.report.terminal import case_text
from absa.results.explanation import Explanation

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

_TOP_WORDS = 12
_MOST_PANELS = 30


@dataclass(frozen=True)
class SavedExplanations:
    kind: Literal["explanations"]
    explanations: list[Explanation]
    notes: list[str]
    settings: dict[str, Any]
    failures: list[Failure]


class Explanations(list[Explanation]):
    """For each example in turn, an `Explanation` by each method.

    Attributes
    ----------
    notes : list of str
        What a reader should know, such as which texts were cut.
    settings : dict
        All that the results depend on.
    failures : list
        The `position`, `id` and `reason` of each example on which the model failed.
    """

    def __init__(
        self,
        explanations: Iterable[Explanation] = (),
        notes: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
        failures: Sequence[Failure] = (),
    ) -> None:
        super().__init__(explanations)
        self.notes = list(notes)
        self.settings = dict(settings or {})
        self.failures = list(failures)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Explanation: ...
    @overload
    def __getitem__(self, index: slice) -> "Explanations": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Explanation | Explanations":
        if isinstance(index, slice):
            part = super().__getitem__(index)
            return Explanations(part, self.notes, self.settings, self.failures)
        return super().__getitem__(index)

    def save(self, path: FilePath) -> None:
        """Write one JSON file, for `absa.load_result`."""
        save(
            SavedExplanations("explanations", self, self.notes, self.settings, self.failures), path
        )

    def plot(self) -> "Figure":
        """Draw the words with the largest scores as bars, in a panel for each explanation."""
        from absa.report.figures.results import word_bars

        if not 0 < len(self) <= _MOST_PANELS:
            raise AbsaError(
                f"a figure takes 1 to {_MOST_PANELS} explanations, not {len(self)}. "
                "Take a slice, as in found[:6].plot()."
            )
        return word_bars(self)

    def to_latex(self, path: FilePath | None = None) -> str:
        """Return a table of shaded text for each example. It needs booktabs and xcolor."""
        return written("\n".join(map(latex_texts, by_example(self))), path)

    def to_frame(self, *, by_word: bool = False) -> "DataFrame":
        """Return a row for each explanation, or for each word. An unseen word's score is NaN."""
        from pandas import DataFrame

        if not by_word:
            return DataFrame([each.to_dict() for each in self])
        rows = [
            (
                e.id,
                e.method,
                e.label,
                e.for_label,
                i,
                word,
                *e.offsets[i],
                e.scores[i],
                i in e.rationale,
            )
            for e in self
            for i, word in enumerate(e.words)
        ]
        names = [
            "id",
            "method",
            "label",
            "for_label",
            "position",
            "word",
            "start",
            "end",
            "score",
            "in_rationale",
        ]
        return DataFrame(rows, columns=names)

    def to_html(self, path: FilePath) -> None:
        """Write the report as one file that opens offline."""
        cases = by_example(self)
        Page(
            title=f"What {self.settings.get('model', 'the model')} relies on",
            notes=self.notes,
            findings=list(prediction_findings(cases)),
            tables=[_frequent_words(self)] if len(cases) > 1 else [],
            cases={"": cases},
            settings=self.settings,
        ).write(Path(path))

    def to_eraser(self, path: FilePath) -> list[str]:
        """Write ERASER's results, and its documents in PATH.data. Return how to score them."""
        return write_eraser(self, Path(path))

    def to_sheet(self, path: FilePath) -> None:
        """Write an .xlsx or a .csv file, with a row for each explanation."""
        write_sheet(self, Path(path))

    def __str__(self) -> str:
        return "\n".join([*map(case_text, by_example(self)), *map(printable, self.notes)])

    def _repr_html_(self) -> str:
        return notebook_html(notes=self.notes, cases=by_example(self))


def by_example(explanations: Iterable[Explanation]) -> list[list[Explanation]]:
    """Group neighbouring explanations that are of one example, by different methods."""
    cases: list[list[Explanation]] = []
    for each in explanations:
        if cases and all(
            (other.id, other.text, other.aspect) == (each.id, each.text, each.aspect)
            and other.method != each.method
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
        clear = each.clear_scores()
        if clear and max(clear.values()) > 0:
            top = max(clear, key=lambda word: clear[word])
            words = counts.setdefault((each.method, each.for_label), Counter())
            words[each.words[top].lower()] += 1
    return Table(
        "Deciding words",
        "The words that most often have their text's highest clear score.",
        ["Method", "Label", "Words"],
        [
            [*names, ", ".join(f"{word} ({n})" for word, n in words.most_common(_TOP_WORDS))]
            for names, words in sorted(counts.items())
        ],
    )
