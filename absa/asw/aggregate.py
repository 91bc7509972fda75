"""Raise the words of each aspect-sentiment group to the group's summed score (Li et al.)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from absa.records import Group, Saliency
from absa.settings.asw import Aggregation


def aggregate(
    scores: Sequence[float], groups: Iterable[Group], settings: Aggregation, first_seen: int = 0
) -> list[float]:
    """Return the raised scores. Groups sum the original scores, so overlaps don't add up."""
    original = [abs(score) for score in scores] if settings.sign == "absolute" else list(scores)
    raised = original.copy()
    for group in groups:
        parts = [sorted(group.aspect), sorted(group.opinion)]
        if settings.order == "opinion-first":
            parts.reverse()
        places = (word - first_seen for word in dict.fromkeys(parts[0] + parts[1]))
        words = [place for place in places if 0 <= place < len(original)]
        total = sum(original[word] for word in words)
        # The small steps keep a group's words in order when a rationale ends inside it.
        for steps, word in enumerate(reversed(words)):
            raised[word] = max(raised[word], total + settings.step * steps)
    return raised


def aggregated(
    saliency: Saliency, groups: Sequence[Group], method: str, settings: Aggregation
) -> Saliency:
    """Return the record of the aggregated method.

    An unclear word becomes clear if the clear scores in one of its groups have a positive sum.
    """
    scores = aggregate(saliency.scores, groups, settings, saliency.first_seen)
    unclear = set(saliency.unclear)
    clear_only = [
        0 if word in unclear else score
        for word, score in zip(saliency.seen, saliency.scores, strict=True)
    ]
    stepless = settings.model_copy(update={"step": 0})
    support = aggregate(clear_only, groups, stepless, saliency.first_seen)
    # A method's own ranking is raised as its scores would be, and settles the ties.
    raised = aggregate(saliency.scores_by_rank().tolist(), groups, settings, saliency.first_seen)
    ranking = sorted(saliency.ranking, key=lambda word: -raised[word - saliency.first_seen])
    return replace(
        saliency,
        method=method,
        scores=tuple(scores),
        ranking=tuple(ranking),
        signed=saliency.signed and settings.sign == "signed",
        unclear=tuple(w for w in saliency.unclear if support[w - saliency.first_seen] <= 0),
        # Standard errors belong to the original scores.
        diagnostics={k: v for k, v in saliency.diagnostics.items() if not isinstance(v, list)},
    )
