"""`absa.opinions` returns these: each opinion, and the list that sums them up by target."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from absa.base.storage import FilePath, save
from absa.base.terminal import printable
from absa.rationales.evidence import Faithfulness
from absa.records import Failure, Span
from absa.report.exports import write_rows
from absa.report.opinions import opinion_line, target_table, write_page
from absa.report.pages.html import notebook_html

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = ("id", "target", "start", "end", "label", "probability", "evidence", "group", "passage")


@dataclass(frozen=True, kw_only=True, slots=True)
class Opinion:
    """An opinion is one judgement in a review.

    Attributes
    ----------
    id : str
        The review's.
    review : int
        Equal for the opinions of one review, even where ids repeat.
    target, start, end : str, int, int
        The thing judged, and where it stands in the review's text. All are None if the review
        does not name it, as in "Highly recommended!".
    group : str or None
        One name for all the targets that mean much the same, in lower case.
    label, probability : str, float
        The classifier's answer for the target.
    evidence : str
        The words that the classifier relied on most. " … " stands between those that are apart.
    evidence_spans : tuple
        The start and end in the review of each run of those words.
    passage, passage_start : str, int
        The part of the review that the classifier read, and where it starts.
    """

    id: str
    review: int
    target: str | None
    start: int | None
    end: int | None
    group: str | None
    label: str
    probability: float
    passage: str
    passage_start: int
    evidence_spans: tuple[Span, ...]

    @property
    def evidence(self) -> str:
        at = self.passage_start
        return " … ".join(self.passage[start - at : end - at] for start, end in self.evidence_spans)

    def to_dict(self) -> dict[str, Any]:
        """Return its row, as `absa opinions --json` prints it."""
        return {name: getattr(self, name) for name in _COLUMNS}

    def __str__(self) -> str:
        return opinion_line(self)


@dataclass(frozen=True)
class SavedOpinions:
    kind: Literal["opinions"]
    opinions: list[Opinion]
    reviews: int
    faithfulness: Faithfulness | None
    notes: list[str]
    settings: dict[str, Any]
    failures: list[Failure]

    def opened(self) -> "Opinions":
        about = (self.reviews, self.faithfulness, self.notes, self.settings, self.failures)
        return Opinions(self.opinions, *about)


class Opinions(list[Opinion]):
    """This list has an `Opinion` for each one that was found, in the order of the reviews.

    Attributes
    ----------
    reviews : int
        How many reviews were read, with or without an opinion.
    faithfulness : object or None
        A check of the evidence on up to 200 `opinions`. `changed` is the percentage of labels that
        change without it, and `kept` of those that it keeps alone with the target.
        `changed_by_others` and `kept_by_others` are for as many other words.
    notes, settings, failures
        As for `Explanations`.
    """

    def __init__(
        self,
        opinions: Iterable[Opinion] = (),
        reviews: int = 0,
        faithfulness: Faithfulness | None = None,
        notes: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
        failures: Sequence[Failure] = (),
    ) -> None:
        super().__init__(opinions)
        self.reviews, self.faithfulness = reviews, faithfulness
        self.notes, self.settings, self.failures = list(notes), dict(settings or {}), list(failures)

    def to_frame(self) -> "DataFrame":
        """Return a row for each opinion."""
        from pandas import DataFrame

        frame = DataFrame([each.to_dict() for each in self], columns=list(_COLUMNS))
        return frame.astype({"start": "Int64", "end": "Int64"})

    def to_sheet(self, path: FilePath) -> None:
        """Write those rows as an .xlsx or a .csv file."""
        write_rows([_COLUMNS, *([*each.to_dict().values()] for each in self)], Path(path))

    def to_html(self, path: FilePath) -> None:
        """Write a page that sums the reviews up by target: one file that opens offline."""
        write_page(self, Path(path))

    def save(self, path: FilePath) -> None:
        """Write one JSON file, for `absa.load_result`."""
        about = (self.reviews, self.faithfulness, self.notes, self.settings, self.failures)
        save(SavedOpinions("opinions", list(self), *about), path)

    def __str__(self) -> str:
        lines = [*map(str, self)] or ["No opinion was found."]
        return "\n".join([*lines, *map(printable, self.notes)])

    def _repr_html_(self) -> str:
        return notebook_html(notes=self.notes, tables=[target_table(self)])
