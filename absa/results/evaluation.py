"""`absa.evaluate` returns a comparison of methods that can be saved, drawn and exported."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pandas import DataFrame

from absa.base.storage import FilePath, save, written
from absa.evaluation.verdicts import Comparison, Score
from absa.records import Failure
from absa.report.latex import latex_table
from absa.report.pages.html import Page, notebook_html
from absa.report.tables.scores import MeasureInfo, score_tables
from absa.report.tables.table import Table
from absa.results.explanation import Explanation
from absa.results.explanations import Explanations, prediction_findings
from absa.settings.names import CONTROL

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Methods compared on one model and one set of examples.

    Attributes
    ----------
    verdicts : list of str
        A sentence for each measure.
    notes : list of str
        What was left out, and why.
    accuracy : float or None
        In percent. None without labels.
    scores : list
        For each measure, length and method: its mean, and its difference from random scores.
    comparisons : list
        For each measure and length, every method less every other, with a verdict.
    explanations : dict
        Each method's `Explanations`, at the first seed and length.
    failures : list
        The examples on which the model failed. They are left out for every method.
    settings : dict
        All that the results depend on.
    """

    verdicts: list[str]
    notes: list[str]
    accuracy: float | None
    scores: list[Score] = field(repr=False)
    comparisons: list[Comparison] = field(repr=False)
    failures: list[Failure] = field(repr=False)
    settings: dict[str, Any] = field(repr=False)
    measures: dict[str, MeasureInfo] = field(repr=False)
    # The long frame, by column.
    values: dict[str, list[Any]] = field(repr=False)
    by_method: dict[str, list[Explanation]] = field(repr=False)
    kind: Literal["evaluation"] = field(default="evaluation", repr=False)

    @property
    def explanations(self) -> dict[str, Explanations]:
        return {
            method: Explanations(each, self.notes, self.settings, self.failures)
            for method, each in self.by_method.items()
        }

    def save(self, path: FilePath) -> None:
        """Write one JSON file, for `absa.load_result`."""
        save(self, path)

    def to_dict(self) -> dict[str, Any]:
        """Return what `absa evaluate --json` prints."""
        return {
            "examples": len(self.by_method[CONTROL]),
            "accuracy": self.accuracy,
            "verdicts": self.verdicts,
            "notes": self.notes,
            "scores": [*map(asdict, self.scores)],
            "comparisons": [*map(asdict, self.comparisons)],
            "failures": [*map(asdict, self.failures)],
            "settings": self.settings,
        }

    def to_frame(self, *, by_example: bool = False) -> DataFrame:
        """Return a row for each measure, length and method, or for each example and seed too."""
        return DataFrame(self.values if by_example else [*map(asdict, self.scores)])

    def tables(self) -> list[Table]:
        return list(score_tables(self.scores, self.comparisons, self.measures))

    def to_latex(self, path: FilePath | None = None) -> str:
        """Return a table for each measure and length. It needs booktabs."""
        return written("\n".join(map(latex_table, self.tables())), path)

    def plot(self) -> "Figure":
        """Draw each method's mean and interval, in a panel for each measure and length."""
        from absa.report.figures.results import score_dots

        return score_dots(self.scores, self.measures)

    def to_html(self, path: FilePath) -> None:
        """Write the report as one file that opens offline."""
        from absa.report.figures.results import NOTE
        from absa.report.figures.style import png

        cases = list(zip(*self.by_method.values(), strict=True))
        Page(
            title=f"Which explanation of {self.settings['model']} can be trusted?",
            notes=self.notes,
            findings=[*self.verdicts, *prediction_findings(cases)],
            tables=self.tables(),
            figures={"Each method's mean and interval on each measure": png(self.plot(), NOTE)},
            cases={"": cases},
            settings=self.settings,
        ).write(Path(path))

    def _repr_html_(self) -> str:
        return notebook_html(notes=self.notes, findings=self.verdicts, tables=self.tables())
