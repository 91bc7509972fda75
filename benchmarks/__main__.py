"""Run the benchmarks, write benchmarks/results, and fail if a target is missed."""

import argparse
import platform
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from absa.base.errors import plain_errors
from absa.base.storage import write_json
from absa.base.terminal import say
from absa.records import Example
from benchmarks import (
    audit,
    bias,
    exact,
    faithfulness,
    figure,
    leaks,
    lime_curves,
    repair,
    report_page,
    scaling,
    subjects,
    throughput,
    tools,
    training,
)

RESULTS = Path(__file__).parent / "results"


def _lime(
    name: str, subject: subjects.Subject, examples: list[Example], arguments: argparse.Namespace
) -> dict[str, Any]:
    path = RESULTS / f"{name}.csv"
    table = lime_curves.measure(subject, examples, path, resume=arguments.resume)
    groups = lime_curves.summarise(table)
    figure.draw(groups, f"{name}, {len(examples)} test sentences", RESULTS / f"{name}.png")
    return {"groups": groups}


def _targets(part: str, result: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    if part == "minilm":
        for group, least in (("all", 10), ("over 15 words", 5)):
            ratio = result["groups"][group]["ratios"]["seconds"]["lime"][0]
            yield f"LIME, {group}: {ratio}x, target {least}x", ratio >= least
    elif part in faithfulness.PARTS:
        yield from faithfulness.targets(result)
    elif part.startswith("leaks"):
        yield from leaks.targets(result)
    elif part.startswith(("audit", "shortcuts")):
        yield from audit.targets(part, result)
    elif part in ("bias", "slices"):
        yield from bias.targets(part, result)
    elif part.startswith("repair"):
        yield from repair.targets(part, result)
    elif part == "throughput":
        for name, each in result.items():
            ours, theirs = (each["rows_a_second"][by] for by in ("absa", "transformers"))
            yield f"{name}: {ours} rows a second, against {theirs} with transformers", ours > theirs
    elif part == "coverage":
        for budget, covered in result["lime"].items():
            yield f"LIME's errors at {budget} cover {covered}%, target 95%", covered >= 95
    elif part == "report":
        seconds = result["10000"]["seconds_to_open"]
        yield f"10,000 reviews open in {seconds} s, limit 2 s", seconds < 2
    elif part == "training":
        yield f"training: {result['ratio']}x, target 1.3x", result["ratio"] >= 1.3
        ours, theirs = (fmean(result[name]["accuracy"]) for name in ("absa", "trainer"))
        yield f"accuracy: {ours:.1f} against {theirs:.1f}, within 1 point", ours >= theirs - 1
    elif part == "scaling":
        for method, cases in result.items():
            usual, *larger = cases.values()
            memory = max(case["peak_mb"] for case in larger) / usual["peak_mb"]
            seconds = max(case["seconds"] for case in larger) / usual["seconds"]
            yield f"{method} at ten times the work: {memory:.2f}x memory, limit 1.1x", memory <= 1.1
            yield f"{method} at ten times the work: {seconds:.1f}x time, limit 12x", seconds <= 12


def _machine() -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return {
        "processor": names[0] if names else platform.processor(),
        "vector_units": torch.backends.cpu.get_cpu_capability(),
        "threads": torch.get_num_threads(),
        "torch": torch.__version__,
    }


def main() -> None:
    def sentences() -> list[Example]:
        return subjects.sentences(arguments.sentences)

    def quick_methods(name: str) -> dict[str, Any]:
        path = RESULTS / f"{name}.csv"
        return faithfulness.measure(name, path, arguments.texts, resume=arguments.resume)

    parts: dict[str, Callable[[], dict[str, Any]]] = {
        "minilm": lambda: _lime("minilm", subjects.minilm(), sentences(), arguments),
        "training": training.measure,
        "scaling": scaling.measure,
        "coverage": exact.coverage,
        "shapley": exact.shapley,
        "throughput": lambda: {
            "minilm": throughput.measure(subjects.minilm()),
            "distilbert": throughput.measure(subjects.distilbert()),
        },
        **{name: partial(quick_methods, name) for name in faithfulness.PARTS},
        "shortcuts": lambda: audit.methods(RESULTS / "shortcuts.csv"),
        "audit-shortcuts": audit.suspects,
        "leaks-tfidf": leaks.with_tfidf,
        "leaks-minilm": lambda: leaks.with_minilm(arguments.models),
        "sentiment-words": leaks.sentiment_words,
        "audit-aspects": audit.aspects,
        "audit-reviews": lambda: audit.reviews(Path("out/audit-reviews.html")),
        "bias": bias.biases,
        "slices": bias.slices,
        "repair-tfidf": repair.with_tfidf,
        "repair-minilm": repair.with_minilm,
        "repair-bias": repair.biases,
        "report": report_page.measure,
        "tools": tools.measure,
        "distilbert": lambda: _lime("distilbert", subjects.distilbert(), sentences(), arguments),
        "contrast": lambda: _lime(
            "contrast",
            subjects.distilbert(),
            subjects.sst_sentences(5, range(13, 19), contrast=True),
            arguments,
        ),
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sentences", type=int, default=24)
    parser.add_argument("--texts", type=int, help="fewer texts for the quick methods")
    parser.add_argument("--models", type=int, help="fewer models for leaks-minilm")
    parser.add_argument("--resume", action="store_true", help="keep the rows already measured")
    arguments = parser.parse_args()
    RESULTS.mkdir(exist_ok=True)
    missed = False
    with plain_errors():
        for part in arguments.only:
            say(f"== {part}")
            result = parts[part]()
            write_json(RESULTS / f"{part}.json", {"machine": _machine(), **result})
            for target, met in _targets(part, result):
                say(f"{'met' if met else 'MISSED'}: {target}")
                missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
