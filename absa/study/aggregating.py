"""The asw-aggregate stage, for one file of scores."""

from absa.asw.aggregate import aggregated
from absa.base.storage import read_records, write_records
from absa.records import Extraction
from absa.settings.asw import Aggregation
from absa.study import layout
from absa.study.plan import Scores, base_scores


def write_aggregated(scores: Scores, extractor: str, settings: Aggregation) -> None:
    extractions = read_records(layout.groups_file(extractor, scores.examples), Extraction)
    groups = {extraction.id: extraction.groups for extraction in extractions}
    records = [
        aggregated(record, groups[record.id], scores.method, settings)
        for record in layout.read_scores(*base_scores([scores])[0])
    ]
    write_records(layout.scores_file(*scores), records)
