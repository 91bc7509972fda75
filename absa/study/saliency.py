"""The saliency stage: jobs over shards of examples, joined into one file a method and set."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from absa.base.plugins import source_digest
from absa.base.storage import write_records
from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.jobs.shards import join, sharded
from absa.records import Example
from absa.saliency.methods import METHODS, SaliencySettings
from absa.settings.data import FITTING, TRAIN
from absa.study import layout
from absa.study.jobs.saliency import explain_shard
from absa.study.plan import ScoreFile


def saliency_jobs(
    wanted: Sequence[ScoreFile], settings: SaliencySettings
) -> dict[ScoreFile, list[Job]]:
    read_examples = cache(layout.read_examples)
    jobs: dict[ScoreFile, list[Job]] = {}
    for scores in wanted:
        is_part_of_train = scores.examples == FITTING and scores._replace(examples=TRAIN) in wanted
        inputs = {
            "model": layout.model_folder(scores.classifier, scores.seed),
            **method_inputs(scores.method, settings, scores.seed),
        }
        examples = [] if is_part_of_train else read_examples(scores.examples)
        rows = method_rows(scores.method, settings)
        jobs[scores] = sharded(scores.title, explain_shard, inputs, examples, rows)
    return jobs


def method_inputs(method: str, settings: SaliencySettings, seed: int) -> dict[str, Any]:
    own = {} if method in METHODS else {"code": source_digest(method)}
    return {"method": method, "settings": settings.of(method), "seed": seed, **own}


def method_rows(method: str, settings: SaliencySettings) -> Callable[[Example], int]:
    return lambda example: settings.rows(method, len(example.words))


def write_scores(jobs: Mapping[ScoreFile, Sequence[Job]]) -> None:
    results = iter(run_jobs([job for shards in jobs.values() for job in shards]))
    for scores, shards in jobs.items():
        join_shards(scores, [next(results) for _ in shards])


def join_shards(scores: ScoreFile, results: Sequence[Path]) -> None:
    """With no shards, the examples are among the training items, which are explained already."""
    if results:
        join(results, layout.scores_file(*scores))
    else:
        own = {example.id for example in layout.read_examples(scores.examples)}
        records = layout.read_scores(*scores._replace(examples=TRAIN))
        write_records(layout.scores_file(*scores), (r for r in records if r.id in own))
