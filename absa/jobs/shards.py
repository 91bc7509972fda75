"""Work on a set of examples, cut into jobs so that a crash loses little."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.records import Example

# About this many rows go through the model in one job.
_ROWS_A_SHARD = 40_000
# A job also loads its model, which costs about as much as this many rows.
_ROWS_TO_START = 500


def shards(costs: Sequence[int], most: int) -> Iterator[range]:
    """Runs of neighbours that cost at most so much together, or of one that costs more."""
    start = total = 0
    for place, cost in enumerate(costs):
        if total + cost > most and place > start:
            yield range(start, place)
            start, total = place, 0
        total += cost
    if costs:
        yield range(start, len(costs))


def sharded(
    title: str,
    function: Callable[..., None],
    inputs: Mapping[str, Any],
    examples: Sequence[Example],
    rows: Callable[[Example], int],
) -> list[Job]:
    """Each job gets some of the `examples`. `rows` says what one costs."""
    costs = [*map(rows, examples)]
    return [
        Job(
            f"{title} {shard.start + 1}-{shard.stop}",
            function,
            {**inputs, "examples": examples[shard.start : shard.stop]},
            _ROWS_TO_START + sum(costs[shard.start : shard.stop]),
        )
        for shard in shards(costs, _ROWS_A_SHARD)
    ]


def join(results: Sequence[Path], whole: Path) -> None:
    """Each job's folder holds one file: of JSON lines, if there are several."""
    whole.parent.mkdir(parents=True, exist_ok=True)
    whole.write_bytes(b"".join(next(result.iterdir()).read_bytes() for result in results))


def run_and_join(jobs: Mapping[Path, Sequence[Job]]) -> None:
    if jobs:
        results = iter(run_jobs([job for each in jobs.values() for job in each]))
        for whole, each in jobs.items():
            join([next(results) for _ in each], whole)
