"""The table that `absa plan` prints."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from functools import cache
from pathlib import Path

from absa.base.progress import clock, size_text
from absa.base.terminal import say
from absa.models.loading.pretrained import resolve
from absa.models.loading.study import trained_model
from absa.study import layout
from absa.study.cost.steps import Step, study_steps
from absa.study.cost.timing import Timer
from absa.study.finetune import pinned
from absa.study.params import Params

# In the job store, in DVC's cache, and twice under out/.
_COPIES = 4


def forecast(params: Params, prepare: Callable[[Params], None]) -> list[str]:
    """Runs no job, and changes nothing in the study."""
    # An encoder's folder is found from the study's own, so before leaving that.
    find = cache(resolve)
    for each in (*params.classifiers.values(), *params.asw.extractors.values()):
        if encoder := getattr(each, "encoder", None):
            find(encoder)
    if any(
        each.groups == "aspect" for each in (params.asw.aggregation, *params.asw.variants.values())
    ):
        find(params.asw.matcher)
    classifiers = {
        name: pinned(each, trained_model(each)) if each.kind == "trained" else each
        for name, each in params.classifiers.items()
    }
    params = params.model_copy(update={"classifiers": classifiers})
    corpus = layout.CORPUS.absolute()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        layout.CORPUS.parent.mkdir()
        layout.CORPUS.symlink_to(corpus)
        prepare(params)
        steps = [step for step in study_steps(params, find) if step.jobs]
        if any(step.waiting for step in steps):
            say("Timing each kind of job on a little of the data.")
        # The first step of each classifier is its training.
        own = {step.model: step.jobs[0] for step in steps[::-1] if step.stage == "finetune"}
        return list(_lines(steps, Timer(Path(scratch, "timings"), own)))


def _lines(steps: Sequence[Step], timings: Timer) -> Iterator[str]:
    width = max(len(step.title) for step in steps)
    yield f"{'Stage':12} {'Jobs':{width}} {'Done':>9} {'Time':>9} {'Disk':>9}"
    seconds = size = 0.0
    untimed = []
    for step in steps:
        done = f"{len(step.jobs) - len(step.waiting)}/{len(step.jobs)}"
        line = f"{step.stage:12} {step.title:{width}} {done:>9}"
        costs = [cost for job in step.waiting if (cost := timings.cost(job, step.model))]
        if len(costs) < len(step.waiting):
            untimed.append(step.title)
        own_seconds, own_size = sum(c.seconds for c in costs), sum(c.bytes for c in costs)
        seconds, size = seconds + own_seconds, size + own_size
        yield f"{line} {clock(own_seconds):>9} {size_text(own_size):>9}" if costs else line
    total, waiting = sum(len(s.jobs) for s in steps), sum(len(s.waiting) for s in steps)
    yield f"\n{total - waiting} of {total} jobs are in the store."
    if waiting:
        yield (
            f"The rest take about {clock(seconds)} on this machine, and "
            f"{size_text(_COPIES * size)} with their copies under out/ and in DVC's cache."
        )
    if untimed:
        yield f"That leaves out Stanza's time, and some of the tagging, for {', '.join(untimed)}."
