"""Show opinions: a line for each, and a table and a page that sum them up by target."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from absa.base.storage import written
from absa.base.terminal import printable
from absa.evaluation.statistics import PERCENT, mean_interval
from absa.report.pages.html import templates
from absa.report.tables.table import Table, with_interval

if TYPE_CHECKING:
    from absa.results.opinions import Opinion, Opinions

LABELS = ("negative", "neutral", "positive")
_NO_TARGET = "(no target)"
_IN_TABLE = 15
_COMMON_WORDS = 5
# A target that fewer reviews judge is listed with the rare ones, and gets no interval.
_FEWEST_REVIEWS = 3
_CAPTION = (
    "Like targets are counted together. The share of negative opinions has a 95% interval over "
    "the reviews, which leaves out the model's own mistakes."
)


class TargetGroup:
    """This holds the opinions on like targets, the most clearly negative first."""

    def __init__(self, name: str, opinions: Sequence["Opinion"]) -> None:
        self.name = name
        self.opinions = sorted(opinions, key=lambda o: (LABELS.index(o.label), -o.probability))
        self.counts = Counter(each.label for each in opinions)
        self.reviews = len({each.review for each in opinions})
        self.spellings = _commonest([each.target or "" for each in opinions])

    @property
    def negative(self) -> str:
        """Give the share of negative opinions. Those of one review count as one observation."""
        if self.reviews < _FEWEST_REVIEWS:
            return ""
        share = self.counts["negative"] / len(self.opinions)
        margin = 196 * math.sqrt(share * (1 - share) / self.reviews)
        ends = mean_interval(100 * share, margin, self.reviews, PERCENT)
        return with_interval([100 * share, *ends], ".0f").replace(" [", "% [")

    def evidence(self, label: str) -> list[str]:
        return _commonest([o.evidence for o in self.opinions if o.label == label])[:_COMMON_WORDS]


def _commonest(phrases: Sequence[str]) -> list[str]:
    return [phrase for phrase, _ in Counter(map(str.lower, phrases)).most_common() if phrase]


def target_groups(opinions: Sequence["Opinion"]) -> list[TargetGroup]:
    """Return the groups of targets, the most often judged first, and the opinions with none."""
    by_name: dict[str | None, list[Opinion]] = {}
    for each in opinions:
        by_name.setdefault(each.group, []).append(each)
    groups = [TargetGroup(name or _NO_TARGET, own) for name, own in by_name.items()]
    return sorted(groups, key=lambda group: (-group.reviews, -len(group.opinions), group.name))


def opinion_line(opinion: "Opinion") -> str:
    evidence = f'"{opinion.evidence}"' if opinion.evidence else "no word stands out"
    answer = f"{opinion.label} {opinion.probability:.2f}"
    line = f"{opinion.id}: {opinion.target or _NO_TARGET}  {answer}  {evidence}"
    return printable(" ".join(line.splitlines()))


def target_table(found: "Opinions") -> Table:
    groups = target_groups(found)
    rows = [
        [group.name, *(str(group.counts[label]) for label in LABELS), group.negative]
        for group in groups[:_IN_TABLE]
    ]
    more = ""
    if len(groups) > _IN_TABLE:
        more = f" {len(groups) - _IN_TABLE:,} rarer targets are not shown."
    header = ["Target", *map(str.capitalize, LABELS), "Share negative"]
    return Table("Opinions by target", f"{overview(found)} {_CAPTION}{more}", header, rows)


def overview(found: "Opinions") -> str:
    counts = Counter(each.label for each in found)
    by_label = ", ".join(f"{counts[label]:,} {label}" for label in LABELS)
    silent = found.reviews - len({each.review for each in found})
    return (
        f"Reviews: {found.reviews:,}, of which {silent:,} gave no opinion. "
        f"Opinions: {len(found):,} ({by_label})."
    )


def write_page(found: "Opinions", path: Path) -> None:
    groups = target_groups(found)
    common = [group for group in groups if group.reviews >= _FEWEST_REVIEWS] or groups
    rare = [opinion for group in groups[len(common) :] for opinion in group.opinions]
    named = [group for group in common if group.name != _NO_TARGET and group.counts["negative"]]
    page = templates().get_template("opinions.html")
    html = page.render(
        found=found,
        overview=overview(found),
        complaints=sorted(named, key=lambda group: -group.counts["negative"])[:_COMMON_WORDS],
        groups=[*common, TargetGroup("(rarer targets)", rare)] if rare else common,
        labels=LABELS,
        caption=_CAPTION,
        pieces=_pieces,
        settings=json.dumps(found.settings, indent=2),
    )
    written(html, path)


def _pieces(opinion: "Opinion") -> Iterator[tuple[str, str]]:
    """Cut a passage into its target, its evidence and the rest, each with its HTML tag."""
    at = opinion.passage_start
    tags = {(start - at, end - at): "mark" for start, end in opinion.evidence_spans}
    if opinion.start is not None and opinion.end is not None:
        tags[opinion.start - at, opinion.end - at] = "b"
    cuts = sorted({0, len(opinion.passage), *(cut for span in tags for cut in span)})
    for start, end in pairwise(cuts):
        yield opinion.passage[start:end], tags.get((start, end), "")
