"""Raising the words of each aspect-sentiment group to the group's summed score (Li et al.)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from absa.records import Group, Saliency
from absa.settings.asw import Aggregation


def aggregate(
    scores: Sequence[float], groups: Iterable[Group], settings: Aggregation
) -> list[float]:
    """Sums are of the original scores, so overlapping groups do not feed each other."""
    original = [abs(score) for score in scores] if settings.sign == "absolute" else list(scores)
    raised = original.copy()
    for group in groups:
        parts = [sorted(group.aspect), sorted(group.opinion)]
        if settings.order == "opinion-first":
            parts.reverse()
        words = [word for word in dict.fromkeys(parts[0] + parts[1]) if word < len(original)]
        total = sum(original[word] for word in words)
        # The small steps keep a group's words in order when a rationale ends inside it.
        for steps, word in enumerate(reversed(words)):
            raised[word] = max(raised[word], total + settings.step * steps)
    return raised


def aggregated(
    saliency: Saliency, groups: Iterable[Group], method: str, settings: Aggregation
) -> Saliency:
    """The record of `method`. Diagnostics are dropped: they describe the original scores."""
    scores = tuple(aggregate(saliency.scores, groups, settings))
    return replace(saliency, method=method, scores=scores, diagnostics={})
