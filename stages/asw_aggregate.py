"""Aggregate saliency over aspect-sentiment groups, for each +asw method."""

from _stage import run

from absa.asw.aggregate import aggregated
from absa.base.storage import read_records, write_records
from absa.records import Extraction
from absa.settings.params import Params
from absa.study import layout, plan


def stage(params: Params) -> None:
    wanted = plan.wanted_scores(
        params.classifiers, params.seeds, params.methods, params.data.evaluation, params.retrain
    )
    for scores, extractor in plan.aggregated_scores(wanted, params.asw).items():
        extractions = read_records(layout.groups_file(extractor, scores.examples), Extraction)
        groups = {extraction.id: extraction.groups for extraction in extractions}
        records = [
            aggregated(record, groups[record.id], scores.method, params.asw.aggregation)
            for record in layout.read_scores(*plan.base_scores([scores])[0])
        ]
        write_records(layout.scores_file(*scores), records)


if __name__ == "__main__":
    run(stage, layout.AGGREGATED)
