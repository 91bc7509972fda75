"""The time and disk that a job will take, from running it on a little of its data."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from absa.jobs.job import Job
from absa.records import Example
from absa.saliency.methods import SaliencySettings
from absa.study.jobs.saliency import explain_shard

Inputs = Mapping[str, Any]
Item = TypeVar("Item")

# A timing grows until it has taken this many seconds more than the smallest one.
_LONG_ENOUGH = 1.5
_MOST_QUERIES = 256
# The question and the special tokens, as so many words.
_FRAME = 6
# A pass with no gradient, against a training step.
_FORWARD = 0.3
_BYTES_A_RECORD = 200
_SCORED = ("examples", "dev")


class Cost(NamedTuple):
    seconds: float
    bytes: float


class _Timing(NamedTuple):
    """A line through two timings, and the larger of the two runs."""

    start: float
    rate: float
    inputs: Inputs
    result: Path

    @property
    def bytes(self) -> int:
        return sum(path.stat().st_size for path in self.result.rglob("*") if path.is_file())


class Timer:
    """Each classifier, extractor and method is timed once, when it is first asked about."""

    def __init__(self, scratch: Path, training_of: Mapping[str, Job]) -> None:
        self._scratch, self._training_of = scratch, training_of
        self._timings: dict[tuple[str, ...], _Timing] = {}

    def cost(self, job: Job, model: str) -> Cost | None:
        """None for parsing, and for an extractor that is only applied."""
        inputs = job.inputs
        if "sentences" in inputs:
            timing = self._timing(("tagger", model), job, _smaller_tagging, _tagging_work)
            work = _tagging_work(inputs)
            size: float = _BYTES_A_RECORD * len(inputs.get("examples", ())) or timing.bytes
        elif "method" in inputs or "scores" in inputs:
            inputs = _as_explaining(inputs)
            trained = Job(
                job.title, explain_shard, inputs | {"model": self._training(model).result}
            )
            timing = self._timing(
                ("scores", model, inputs["method"]), trained, _smaller_shard, _rows
            )
            work = _rows(inputs)
            size = timing.bytes * _words(inputs["examples"]) / _words(timing.inputs["examples"])
        elif "evaluation" not in inputs:
            return None
        elif "train" not in inputs:
            return Cost(
                self._training(model).start,
                _BYTES_A_RECORD * sum(map(len, inputs["evaluation"].values())),
            )
        else:
            timing, work = self._training(model), _training_work(inputs)
            size = _BYTES_A_RECORD * sum(map(len, inputs["evaluation"].values()))
            size += timing.bytes * inputs["keep_weights"]
        return Cost(timing.start + timing.rate * work, size)

    def _training(self, model: str) -> _Timing:
        job = self._training_of[model]
        if "train" not in job.inputs:
            return self._timing(("classifier", model), job, _without_examples, lambda inputs: 0)
        return self._timing(("classifier", model), job, _smaller_training, _training_work)

    def _timing(
        self,
        name: tuple[str, ...],
        job: Job,
        smaller: Callable[[Inputs, int], Inputs],
        work: Callable[[Inputs], float],
    ) -> _Timing:
        def timed(inputs: Inputs, run: str) -> tuple[float, Path]:
            result = self._scratch.joinpath(*name, run, "result")
            result.mkdir(parents=True)
            started = time.perf_counter()
            job.function(result, **inputs)
            return time.perf_counter() - started, result

        if name not in self._timings:
            # The first run pays for imports and for compiling kernels.
            timed(smaller(job.inputs, 1), "warm-up")
            least = smaller(job.inputs, 0)
            start, _ = timed(least, "least")
            for size in (4**power for power in range(1, 6)):
                inputs = smaller(job.inputs, size)
                seconds, result = timed(inputs, str(size))
                if seconds - start > _LONG_ENOUGH or inputs == smaller(job.inputs, 4 * size):
                    break
            rate = max(seconds - start, 0) / max(work(inputs) - work(least), 1)
            self._timings[name] = _Timing(max(start - rate * work(least), 0), rate, inputs, result)
        return self._timings[name]


def _spread(items: Sequence[Item], count: int) -> list[Item]:
    """From all over, since a set lists its files one after another."""
    return list(items[:: max(len(items) // max(count, 1), 1)][:count])


def _words(examples: Sequence[Example]) -> int:
    return sum(len(example.words) + _FRAME for example in examples)


def _one_epoch(settings: Any) -> Any:
    recipe = settings.training.model_copy(update={"epochs": 1})
    return settings.model_copy(update={"training": recipe})


def _smaller_training(inputs: Inputs, batches: int) -> Inputs:
    train = _spread(inputs["train"], 2 + batches * inputs["settings"].training.batch_size)
    changed = {"train": train, "dev_ids": [train[0].id], "evaluation": {}}
    return {**inputs, **changed, "settings": _one_epoch(inputs["settings"])}


def _without_examples(inputs: Inputs, count: int) -> Inputs:
    return {**inputs, "evaluation": {}}


def _training_work(inputs: Inputs) -> float:
    dev_share = len(inputs["dev_ids"]) / len(inputs["train"])
    an_epoch = _words(inputs["train"]) * (1 - dev_share + _FORWARD * dev_share)
    scored = sum(map(_words, inputs["evaluation"].values()))
    return float(inputs["settings"].training.epochs * an_epoch + _FORWARD * scored)


def _smaller_tagging(inputs: Inputs, batches: int) -> Inputs:
    sentences = _spread(inputs["sentences"], 1 + batches * inputs["settings"].training.batch_size)
    changed = {"sentences": sentences} | {
        name: inputs[name][:1] for name in _SCORED if name in inputs
    }
    return {**inputs, **changed, "settings": _one_epoch(inputs["settings"])}


def _tagging_work(inputs: Inputs) -> float:
    an_epoch = _words([opinions[0] for opinions in inputs["sentences"]])
    an_epoch += round(_FORWARD * _words([opinions[0] for opinions in inputs.get("dev", ())]))
    scored = _words(inputs.get("examples", ()))
    return float(inputs["settings"].training.epochs * an_epoch + _FORWARD * scored)


def _as_explaining(inputs: Inputs) -> dict[str, Any]:
    """Putting rationales to the model takes at most about as many rows as occlusion does."""
    if "method" in inputs:
        return {name: inputs[name] for name in ("examples", "method", "settings", "seed")}
    return {"examples": inputs["examples"], "method": "occlusion", "settings": {}, "seed": 0}


def _smaller_shard(inputs: Inputs, count: int) -> Inputs:
    settings = dict(inputs["settings"])
    for name in settings.keys() & {"lime", "kernel_shap"}:
        queries = min(
            SaliencySettings(**settings).options(inputs["method"]).planned_queries, _MOST_QUERIES
        )
        settings[name] = settings[name] | {"queries": queries, "precision": None}
    return {**inputs, "examples": _spread(inputs["examples"], count), "settings": settings}


def _rows(inputs: Inputs) -> float:
    """Rows through the model, each by its length. A short text has fewer masks than the budget."""
    settings = SaliencySettings(**inputs["settings"])
    return sum(
        settings.rows(inputs["method"], len(e.words)) * _words([e]) for e in inputs["examples"]
    )
