"""The probe stage: the model's answers with and without each method's rationales."""

from collections.abc import Sequence
from functools import cache

from absa.evaluation.measures.table import measures_named
from absa.jobs.job import Job
from absa.jobs.shards import sharded
from absa.settings.rationale import RationaleSettings
from absa.study import layout
from absa.study.plan import Plan, ScoreFile


def probe_jobs(
    wanted: Plan, settings: RationaleSettings, metrics: Sequence[str]
) -> dict[ScoreFile, list[Job]]:
    asking = [name for name, measure in measures_named(metrics).items() if measure.probed]
    selected = wanted.selections() if wanted.selectors else {}
    files = [
        scores
        for scores in wanted.evaluated()
        if asking or (scores in selected and scores.seed == wanted.seeds[0])
    ]
    if not files:
        return {}
    # Only now: it brings in torch.
    from absa.study.jobs.probing import probe_shard

    read_examples = cache(layout.read_examples)
    jobs = {}
    for scores in files:
        inputs = {
            "model": layout.model_folder(scores.classifier, scores.seed),
            "scores": layout.scores_file(*scores),
            "selected": layout.rationales_folder(*scores) if scores in selected else None,
            "settings": settings,
            "measures": asking,
        }
        examples = read_examples(scores.examples)
        jobs[scores] = sharded(scores.title, probe_shard, inputs, examples, lambda example: 20)
    return jobs
