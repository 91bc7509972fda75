"""The saliency stage: jobs over shards of examples, joined into one file a method and set."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.saliency.methods import METHODS
from absa.settings.saliency import SaliencySettings
from absa.study import layout
from absa.study.plan import Scores
from absa.study.saliency_job import SCORES, explain_shard

# About this many rows go through the model in one job, which bounds what a crash can lose.
_ROWS_A_SHARD = 40_000
# A job also loads its model, which costs about as much as this many rows.
_ROWS_TO_START = 500


def saliency_jobs(wanted: Sequence[Scores], settings: SaliencySettings) -> dict[Scores, list[Job]]:
    read_examples = cache(layout.read_examples)
    jobs: dict[Scores, list[Job]] = {}
    for scores in wanted:
        examples = read_examples(scores.examples)
        rows = METHODS[scores.method].cost(settings)
        size = max(_ROWS_A_SHARD // rows, 1)
        jobs[scores] = []
        for start in range(0, len(examples), size):
            shard = examples[start : start + size]
            title = f"{scores.title} {start + 1}-{start + len(shard)}"
            inputs = {
                "model": layout.model_folder(scores.classifier, scores.seed),
                "examples": shard,
                "method": scores.method,
                "settings": _settings_read_by(scores.method, settings),
                "seed": scores.seed,
            }
            jobs[scores].append(
                Job(title, explain_shard, inputs, _ROWS_TO_START + rows * len(shard))
            )
    return jobs


def write_scores(jobs: Mapping[Scores, Sequence[Job]]) -> None:
    results = iter(run_jobs([job for shards in jobs.values() for job in shards]))
    for scores, shards in jobs.items():
        join_shards(scores, [next(results) for _ in shards])


def join_shards(scores: Scores, results: Iterable[Path]) -> None:
    path = layout.scores_file(*scores)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join((result / SCORES).read_bytes() for result in results))


def _settings_read_by(method: str, settings: SaliencySettings) -> dict[str, Any]:
    """Leaving out the rest keeps a change to one method from rerunning the others."""
    return settings.model_dump(include={"removal", method.replace("-", "_")})
