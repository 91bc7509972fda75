"""The asw-aggregate stage, for one file of scores."""

from absa.asw.aggregate import aggregated
from absa.base.storage import read_records, write_records
from absa.records import Extraction, Group
from absa.settings.asw import AswSettings
from absa.study import layout
from absa.study.plan import ScoreFile, base_scores


def write_aggregated(scores: ScoreFile, asked: str, asw: AswSettings) -> None:
    groups, settings = groups_by_id(scores.examples, asked, asw), asw.aggregation_of(asked)
    records = [
        aggregated(record, groups[record.id], scores.method, settings)
        for record in layout.read_scores(*base_scores([scores])[0])
    ]
    write_records(layout.scores_file(*scores), records)


def groups_by_id(examples: str, asked: str, asw: AswSettings) -> dict[str, tuple[Group, ...]]:
    path = layout.groups_file(asw.extractor_name(asked), examples, asw.aggregation_of(asked).groups)
    return {extraction.id: extraction.groups for extraction in read_records(path, Extraction)}
