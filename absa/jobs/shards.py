"""Cut the work on a set of examples into shards, so that a crash loses little."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from absa.base.seeding import derive_seed
from absa.jobs.job import Job
from absa.records import Example

# About this many rows go through the model in one job.
_ROWS_A_SHARD = 40_000
# A job also loads its model, which costs about as much as this many rows.
_ROWS_TO_START = 500


def content_shards(
    examples: Sequence[Example], costs: Sequence[int], shard_cost: int
) -> Iterator[range]:
    """Cut the examples into runs that cost about so much, and at most twice as much.

    An example's own content says whether a shard ends with it, so that adding one to a file
    leaves the other shards as they were.
    """
    several = sum(costs) > shard_cost
    start = total = 0
    for place, (example, cost) in enumerate(zip(examples, costs, strict=True), start=1):
        total += cost
        ends_here = several and derive_seed("shard", example.content) % shard_cost < cost
        if ends_here or place == len(examples) or total + costs[place] > 2 * shard_cost:
            yield range(start, place)
            start, total = place, 0


def sharded(
    title: str,
    function: Callable[..., None],
    inputs: Mapping[str, Any],
    examples: Sequence[Example],
    rows: Callable[[Example], int],
    key: Callable[[Example], object] = lambda example: example,
) -> list[Job]:
    """Return a job for each shard of the examples.

    `rows` says what an example costs, and `key` gives all of it that the result depends on.
    """
    costs = [*map(rows, examples)]
    jobs = []
    for shard in content_shards(examples, costs, _ROWS_A_SHARD):
        part = examples[shard.start : shard.stop]
        job = Job(
            f"{title} {shard.start + 1}-{shard.stop}",
            function,
            {**inputs, "examples": part},
            cost=_ROWS_TO_START + sum(costs[shard.start : shard.stop]),
            keyed_as={"examples": [*map(key, part)]},
        )
        jobs.append(job)
    return jobs


def join(jobs: Sequence[Job], whole: Path, name: str) -> None:
    """Join the files of that name from finished jobs. With several jobs, they hold JSON lines."""
    whole.parent.mkdir(parents=True, exist_ok=True)
    whole.write_bytes(b"".join((job.entry.result / name).read_bytes() for job in jobs))
