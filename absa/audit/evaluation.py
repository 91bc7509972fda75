"""What `absa.evaluate` returns, and how it is worked out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from absa.audit.audit import Audit, ranked
from absa.audit.explanations import Explanations, prediction_findings
from absa.data.words import text_key
from absa.evaluation.faithfulness import probability_lost
from absa.evaluation.overlap import average_precision, token_f1
from absa.evaluation.verdicts import CONTROL, Score, judge
from absa.records import Example, Floats
from absa.report.comparison import score_figure, score_tables
from absa.report.explanation import Explanation
from absa.report.pages.html import Page, notebook_html
from absa.settings.names import parse_method

if TYPE_CHECKING:
    from pandas import DataFrame

_ASK_BY_HIDING = {"lime", "kernel-shap", "occlusion"}


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    # A sentence for each measure.
    verdicts: list[str]
    notes: list[str]
    # In percent, or None without labels.
    accuracy: float | None
    scores: list[Score] = field(repr=False)
    explanations: dict[str, Explanations] = field(repr=False)
    settings: dict[str, Any] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "examples": len(self.explanations[CONTROL]),
            "accuracy": self.accuracy,
            "verdicts": self.verdicts,
            "notes": self.notes,
            "scores": [asdict(score) for score in self.scores],
            "settings": self.settings,
        }

    def to_frame(self) -> "DataFrame":
        """A row for each measure and method."""
        from pandas import DataFrame

        return DataFrame([asdict(score) for score in self.scores])

    def to_html(self, path: str | PathLike[str]) -> None:
        cases = list(zip(*self.explanations.values(), strict=True))
        Page(
            title=f"Which explanation of {self.settings['model']} can be trusted?",
            notes=self.notes,
            findings=[*self.verdicts, *prediction_findings(cases)],
            tables=list(score_tables(self.scores)),
            figures={"Each method's mean and interval on each measure": score_figure(self.scores)},
            cases={"": cases},
            settings=self.settings,
        ).write(Path(path))

    def _repr_html_(self) -> str:
        tables = list(score_tables(self.scores))
        return notebook_html(notes=self.notes, findings=self.verdicts, tables=tables)


def with_controls(methods: Sequence[str]) -> list[str]:
    """random+asw shows how much of an aggregated method's result is the tagger's alone."""
    aggregated = any(parse_method(name).extractor is not None for name in methods)
    controls = [f"{CONTROL}+asw", CONTROL] if aggregated else [CONTROL]
    return [*(name for name in methods if name not in controls), *controls]


def evaluation_of(audit: Audit, found: Mapping[str, Sequence[Explanation]]) -> Evaluation:
    examples, notes = audit.examples, list(audit.notes)
    marked = [index for index, example in enumerate(examples) if example.human]
    values: dict[str, dict[str, Floats]] = {}
    for method, explanations in found.items():
        rationales = [each.rationale for each in explanations]
        alone, without = probability_lost(
            audit.model.classifier, examples, rationales, audit.removal
        )
        own = {"comprehensiveness": without, "sufficiency": alone}
        if marked:
            own |= _agreement([(examples[i], explanations[i]) for i in marked])
        for measure, each in own.items():
            values.setdefault(measure, {})[method] = each
    if not marked:
        notes.append("Agreement with people is left out: no example has a human rationale.")
    elif len(marked) < len(examples):
        notes.append(f"Agreement is over the {len(marked)} examples in which people marked words.")
    bases = {parse_method(name).base for name in found} - {CONTROL}
    if bases & _ASK_BY_HIDING and bases - _ASK_BY_HIDING:
        notes.append(
            "Comprehensiveness and sufficiency hide words, which favours the methods that do so "
            "too. A study from `absa init` checks the ranking by retraining."
        )
    sentences = [text_key(example.text) for example in examples]
    judged = [
        judge(
            measure,
            each,
            sentences if len(each[CONTROL]) == len(examples) else [sentences[i] for i in marked],
            audit.settings.seed,
        )
        for measure, each in values.items()
    ]
    right = [each.label == each.gold_label for each in found[CONTROL] if each.gold_label]
    settings = audit.described(list(found))
    return Evaluation(
        verdicts=[verdict for _, verdict in judged],
        notes=notes,
        accuracy=100 * sum(right) / len(right) if right else None,
        scores=[score for scores, _ in judged for score in scores],
        explanations={
            name: Explanations(each, audit.notes, settings) for name, each in found.items()
        },
        settings=settings,
    )


def _agreement(pairs: Sequence[tuple[Example, Explanation]]) -> dict[str, Floats]:
    return {
        "token_f1": np.array([token_f1(e.rationale, example.rationales) for example, e in pairs]),
        "average_precision": np.array(
            [average_precision(ranked(e.scores), example.human) for example, e in pairs]
        ),
    }
