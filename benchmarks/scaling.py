"""Peak memory and time at ten times the queries, examples or points, each in a new process."""

import multiprocessing
import resource
import sys
import time
from typing import Any

from absa.saliency.methods import SaliencySettings
from benchmarks.subjects import minilm, scores_of, sentences

# Method, its setting, the usual value, and the usual number of examples.
_CASES = (("lime", "queries", 512, 4), ("integrated-gradients", "points", 25, 4))


def _run(method: str, setting: str, value: int, count: int) -> dict[str, float]:
    classifier = minilm().classifier
    examples = sentences(count, range(17, 21))
    settings = SaliencySettings.model_validate({method.replace("-", "_"): {setting: value}})
    scores_of(classifier, examples[:1], "gradient", settings, seed=0)
    started = time.perf_counter()
    scores_of(classifier, examples, method, settings, seed=0)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "seconds": round(seconds, 1),
        "peak_mb": round(peak / 1024 ** (1 + (sys.platform == "darwin"))),
    }


def measure() -> dict[str, Any]:
    results = {}
    # Forked from a small server process, a child starts with none of this one's peak.
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        for method, setting, value, count in _CASES:
            results[method] = {
                f"{count * more_examples} examples, {value * more} {setting}": pool.apply(
                    _run, (method, setting, value * more, count * more_examples)
                )
                for more, more_examples in ((1, 1), (10, 1), (1, 10))
            }
    return results
