"""The time and disk that a job will take, from running one of its kind on a few examples."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from absa.jobs.job import Job
from absa.saliency.methods import SaliencySettings
from absa.settings.audit import AuditSettings
from absa.study.jobs.predicting import predict_sets
from absa.study.jobs.saliency import explain_shard

Inputs = Mapping[str, Any]

# The sample grows until it takes this many seconds more than loading and saving do.
_LONG_ENOUGH = 0.6
_MOST_QUERIES = 256
# The question and the special tokens, as so many words.
_FRAME = 6
# A pass with no gradient, against a training step.
_FORWARD = 0.3
_BYTES_A_RECORD = 600
# Over all labels. A small set has fewer candidates, and fewer texts to try them in.
_ROWS_A_CANDIDATE, _MOST_IN_AUDIT = 180, 2.0


class Cost(NamedTuple):
    seconds: float
    bytes: float


class _Timing(NamedTuple):
    start: float
    # Seconds for a unit of `_work`.
    rate: float
    result: Path


class Timer:
    """Each classifier, extractor and method is timed once, when it is first asked about."""

    def __init__(self, scratch: Path, training_of: Mapping[str, Job]) -> None:
        self._scratch, self._training_of = scratch, training_of
        self._timings: dict[tuple[str, ...], _Timing] = {}

    def cost(self, job: Job, model: str) -> Cost | None:
        """Estimate a job's cost. It is None for parsing, and for applying a trained extractor."""
        inputs = job.inputs
        is_audit = isinstance(inputs.get("settings"), AuditSettings)
        if is_audit or "scores" in inputs:
            # Probing and an audit put changed texts to the model, as occlusion does.
            inputs = {
                "examples": inputs["examples"],
                "method": "occlusion",
                "settings": {},
                "seed": 0,
            }
        if "method" in inputs:
            kept = {k: v for k, v in inputs.items() if k not in ("masks", "removal")}
            kept["model"] = self._timing(self._training_of[model], model).result
            timing = self._timing(Job("", explain_shard, kept), model, inputs["method"])
        elif inputs.keys() & {"sets", "kept"}:
            inputs = {"sets": {"all": _scored(inputs)}}
            trained = self._timing(self._training_of[model], model).result
            sample = Job("", predict_sets, inputs | {"model": trained, "train": []})
            timing = self._timing(sample, model, "predictions")
        elif inputs.keys() & {"dev_ids", "fingerprint"}:
            timing = self._timing(self._training_of[model], model)
        elif "sentences" in inputs:
            timing = self._timing(job, model, "extractor")
        elif (model, "extractor") in self._timings:
            timing = self._timings[model, "extractor"]
        else:
            return None
        # A probe's job serves every method.
        methods = len(job.inputs["scores"]) if "measures" in job.inputs else 1
        size = _BYTES_A_RECORD * methods * len(_scored(inputs))
        if inputs.get("keep_weights") or not size:
            size += sum(path.stat().st_size for path in timing.result.rglob("*"))
        share = 0.25 * methods if "scores" in job.inputs else 1.0
        if is_audit:
            rows = _ROWS_A_CANDIDATE * job.inputs["settings"].candidates
            share = min(rows / sum(len(each.words) for each in inputs["examples"]), _MOST_IN_AUDIT)
        return Cost(timing.start + share * timing.rate * _work(inputs), size)

    def _timing(self, job: Job, *name: str) -> _Timing:
        def timed(count: int, run: str) -> tuple[float, float, Path]:
            inputs, result = (
                _sample(job.inputs, count),
                self._scratch.joinpath(*name, run, "result"),
            )
            result.mkdir(parents=True)
            started = time.perf_counter()
            job.function(result, **inputs)
            return time.perf_counter() - started, _work(inputs), result

        if name not in self._timings:
            # The first run pays for imports and for compiling kernels.
            timed(1, "first")
            start, least, _ = timed(1, "second")
            for count in (4, 32, 256):
                seconds, work, result = timed(count, str(count))
                if seconds - start > _LONG_ENOUGH:
                    break
            rate = max(seconds - start, 0) / max(work - least, 1)
            self._timings[name] = _Timing(max(start - rate * least, 0), rate, result)
        return self._timings[name]


def _words(item: Any) -> int:
    """Count the words of an example, or of the opinions on one sentence."""
    return len((item[0] if isinstance(item, Sequence) else item).words) + _FRAME


def _typical(items: Sequence[Any], count: int) -> list[Any]:
    """Pick items of about one length, since those of a whole set share batches and masks."""
    mean = sum(map(_words, items)) / max(len(items), 1)
    return sorted(items, key=lambda item: abs(_words(item) - mean))[:count]


def _scored(inputs: Inputs) -> list[Any]:
    sets = [inputs.get("examples", ()), inputs.get("test", ()), *inputs.get("sets", {}).values()]
    return [example for each in sets for example in each]


def _sample(inputs: Inputs, count: int) -> Inputs:
    small = dict(inputs)
    settings: Any = inputs.get("settings")
    learnt = [name for name in ("train", "sentences") if inputs.get(name)]
    for name in inputs.keys() & {"examples", "dev"}:
        small[name] = _typical(inputs[name], 1 if learnt else count)
    if "sets" in inputs:
        small["sets"] = {"sample": _typical(_scored(inputs), count)}
    for name in learnt:
        # Whole batches, from all over the set.
        size = 1 + max(count, 2 * settings.training.batch_size) if count > 1 else 1
        small[name] = inputs[name][:: max(len(inputs[name]) // (size + 1), 1)][: size + 1]
        recipe = settings.training.model_copy(update={"epochs": 1})
        small["settings"] = settings.model_copy(update={"training": recipe})
    if "dev_ids" in inputs:
        small["dev_ids"] = [small["train"][0].id]
    for name, options in settings.items() if isinstance(settings, dict) else ():
        if isinstance(options, dict) and "queries" in options:
            queries = min(options["queries"] or _MOST_QUERIES, _MOST_QUERIES)
            small["settings"] = settings | {name: options | {"queries": queries, "precision": None}}
    return small


def _work(inputs: Inputs) -> float:
    """Count the words that go through the model."""
    if "method" in inputs:
        rows = SaliencySettings(**inputs["settings"]).rows
        return sum(rows(inputs["method"], len(e.words)) * _words(e) for e in inputs["examples"])
    held_out = set(inputs.get("dev_ids", ()))
    learnt = [*inputs.get("train", ()), *inputs.get("sentences", ())]
    epoch = sum(_words(e) * (_FORWARD if getattr(e, "id", "") in held_out else 1) for e in learnt)
    epoch += _FORWARD * sum(map(_words, inputs.get("dev", ())))
    epochs = inputs["settings"].training.epochs if learnt else 0
    return float(epochs * epoch + _FORWARD * sum(map(_words, _scored(inputs))))
