"""Explanations as the rows that the scorer of DeYoung et al. 2020 reads. A text is a document."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from absa.rationales.ranking import scores_that_follow
from absa.rationales.spans import spans

if TYPE_CHECKING:
    from absa.results.explanation import Explanation

JsonLine = dict[str, Any]
WHOLE = "test"
SPLITS = (WHOLE, "marked", "labelled", "predicted")


class Split(NamedTuple):
    about: str
    annotations: list[JsonLine]
    results: list[JsonLine]


def documents(explanations: Sequence["Explanation"]) -> list[JsonLine]:
    """For docs.jsonl. The scorer's other layout would make a file name of each id."""
    return [{"docid": each.id, "document": " ".join(_tokens(each))} for each in explanations]


def results(
    explanations: Sequence["Explanation"], *, rationales: bool = True, labels: bool = True
) -> list[JsonLine]:
    # The scorer skips all rationales if the first is empty.
    ordered = list(explanations)
    ordered.insert(0, ordered.pop(next((n for n, e in enumerate(ordered) if e.rationale), 0)))
    return [
        {"annotation_id": each.id, "rationales": [_rationale(each)] if rationales else []}
        | (_classification(each) if labels else {})
        for each in ordered
    ]


def splits(explanations: Sequence["Explanation"]) -> dict[str, Split]:
    """One split if the gold is complete, or else one for each part that can be scored.

    The scorer takes a text that nobody marked for one in which no word matters. It fails if no
    word is marked or none is chosen, or if the model predicts a label that is no text's gold label.
    """
    marked = [each for each in explanations if any(each.human_rationales)]
    if not any(each.rationale for each in marked):
        marked = []
    labelled = [each for each in explanations if each.gold_label]
    if not {each.label for each in labelled} <= {each.gold_label for each in labelled}:
        labelled = []
    if len(marked) == len(labelled) == len(explanations):
        return {WHOLE: Split("all measures", _gold(explanations), results(explanations))}
    found = {}
    if marked:
        about = f"agreement on the texts with human rationales ({len(marked)})"
        found["marked"] = Split(about, _gold(marked), results(marked, labels=False))
    if labelled:
        about = f"accuracy and faithfulness on the texts with gold labels ({len(labelled)})"
        found["labelled"] = Split(about, _gold(labelled), results(labelled, rationales=False))
    if len(labelled) < len(explanations):
        found["predicted"] = Split(
            "faithfulness on all texts, with the model's own labels in place of gold ones",
            [_annotation(each, each.label) for each in explanations],
            results(explanations, rationales=False),
        )
    return found


def _tokens(each: "Explanation") -> list[str]:
    """The scorer splits on spaces and strips other blanks, and a word can hold one."""
    return [re.sub(r"\s", "_", word) or "_" for word in each.words]


def _rationale(each: "Explanation") -> JsonLine:
    # The format needs a number for every word, so unseen ones rank below all others.
    scores = scores_that_follow(each.ranking, each.scores)
    floor = min(score for score in scores if score is not None) - 1
    return {
        "docid": each.id,
        "hard_rationale_predictions": [
            {"start_token": start, "end_token": end} for start, end in spans(each.rationale)
        ],
        "soft_rationale_predictions": [floor if s is None else s for s in scores],
    }


def _classification(each: "Explanation") -> JsonLine:
    return {
        "classification": each.label,
        "classification_scores": each.probabilities,
        "sufficiency_classification_scores": each.probabilities_alone,
        "comprehensiveness_classification_scores": each.probabilities_without,
    }


def _gold(explanations: Sequence["Explanation"]) -> list[JsonLine]:
    return [_annotation(each, each.gold_label) for each in explanations]


def _annotation(each: "Explanation", label: str | None) -> JsonLine:
    """Several human rationales become their union.

    The scorer pools them anyway, but it would count two spans that overlap as two to be found,
    and predictions may not overlap.
    """
    tokens = _tokens(each)
    evidences = [
        {"docid": each.id, "start_token": a, "end_token": b, "text": " ".join(tokens[a:b])}
        for a, b in spans({word for words in each.human_rationales for word in words})
    ]
    return {
        "annotation_id": each.id,
        "query": each.aspect or "",
        "classification": label,
        "evidences": [evidences] if evidences else [],
        "docids": [each.id],
    }
