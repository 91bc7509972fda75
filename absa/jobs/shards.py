"""Work on a set of examples, cut into jobs so that a crash loses little."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.records import Example

# About this many rows go through the model in one job.
_ROWS_A_SHARD = 40_000
# A job also loads its model, which costs about as much as this many rows.
_ROWS_TO_START = 500


def sharded(
    title: str,
    function: Callable[..., None],
    inputs: Mapping[str, Any],
    examples: Sequence[Example],
    rows: int,
) -> list[Job]:
    """Each job gets some of the `examples`, which cost about `rows` each."""
    size = max(_ROWS_A_SHARD // rows, 1)
    return [
        Job(
            f"{title} {start + 1}-{start + len(shard)}",
            function,
            {**inputs, "examples": shard},
            _ROWS_TO_START + rows * len(shard),
        )
        for start in range(0, len(examples), size)
        for shard in [examples[start : start + size]]
    ]


def join(results: Sequence[Path], whole: Path) -> None:
    """Each job's folder holds one file of JSON lines."""
    whole.parent.mkdir(parents=True, exist_ok=True)
    whole.write_bytes(b"".join(next(result.iterdir()).read_bytes() for result in results))


def run_and_join(jobs: Mapping[Path, Sequence[Job]]) -> None:
    if jobs:
        results = iter(run_jobs([job for shards in jobs.values() for job in shards]))
        for whole, shards in jobs.items():
            join([next(results) for _ in shards], whole)
