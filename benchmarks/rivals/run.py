"""Time another library's LIME, in that library's environment. JSON in, a list of seconds out."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

Explain = Callable[[str, int], object]


def ferret(model: Any, tokenizer: Any) -> Explain:
    from ferret import LIMEExplainer

    explainer = LIMEExplainer(model, tokenizer)
    return lambda text, samples: explainer(
        text, target=1, call_args={"num_samples": samples, "batch_size": 64}
    )


def interpreto(model: Any, tokenizer: Any) -> Explain:
    from interpreto import Lime

    return lambda text, samples: Lime(model, tokenizer, batch_size=64, n_perturbations=samples)(
        text
    )


def main() -> None:
    task = json.load(sys.stdin)
    torch.set_num_threads(task["threads"])
    model = AutoModelForSequenceClassification.from_pretrained(task["model"]).eval()
    library = {"ferret": ferret, "interpreto": interpreto}[sys.argv[1]]
    explain = library(model, AutoTokenizer.from_pretrained(task["model"]))
    explain(task["texts"][0], 64)
    seconds = []
    for text in task["texts"]:
        started = time.perf_counter()
        explain(text, task["samples"])
        seconds.append(time.perf_counter() - started)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
