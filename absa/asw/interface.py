"""These types say what every extractor is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from absa.base.storage import read_records, write_json, write_records
from absa.jobs.job import Job
from absa.jobs.shards import sharded
from absa.models.loading.pretrained import Pretrained
from absa.records import Example, Extraction

GROUPS = "groups.jsonl"
# Any job may write this. The numbers of an extractor's jobs are added up.
COUNTS = "counts.json"
# An example costs an extractor about as much as this many rows cost a classifier.
ROWS = 10
# Training sentences, each as all the opinions on it.
Sentences = Sequence[Sequence[Example]]


class ExtractionTask(NamedTuple):
    """A task has the examples to find groups in, and the examples to learn from."""

    name: str
    language: str
    examples: Sequence[Example]
    train: Sequence[Example]
    dev: Sequence[Example]
    # Their sentences must not be learnt from, even if `train` has them.
    held_out: Sequence[Example]
    # Where the extractor's `prepare` put its files.
    folder: Path
    find: Callable[[str], Pretrained]


class ExtractionPlan(NamedTuple):
    # A round's jobs read the results of the round before.
    rounds: list[list[Job]]
    # One for each example, once the rounds are done.
    extractions: Callable[[], Iterable[Extraction]]
    counts: Mapping[str, Any]


def train_then_apply(
    training: Job, apply: Callable[..., None], task: ExtractionTask, counts: Mapping[str, int]
) -> ExtractionPlan:
    """Plan training and tagging as separate rounds, so that new texts need no new training."""
    inputs = {"model": training.expected_result(), "overlong": training.inputs["settings"].overlong}
    jobs = sharded(f"{task.name}, tagging", apply, inputs, task.examples, lambda example: ROWS)
    return ExtractionPlan([[training], jobs], lambda: read_groups(jobs), counts)


def write_groups(folder: Path, extractions: Iterable[Extraction], examples_cut: int) -> None:
    write_records(folder / GROUPS, extractions)
    write_json(folder / COUNTS, {"examples_cut": examples_cut})


def read_groups(jobs: Iterable[Job]) -> Iterator[Extraction]:
    return (row for job in jobs for row in read_records(job.entry.result / GROUPS, Extraction))
