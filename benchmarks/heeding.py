"""Compare three heads on a dev split of SemEval-2016, each with the rest of its study's recipe."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import absa
from absa.data.downloads import public_file
from absa.data.splits import dev_ids
from absa.models.classifier import predict
from absa.models.loading.pretrained import resolve
from absa.models.training.finetuning import finetune
from absa.settings.models import TransformerSettings
from absa.settings.section import merged
from absa.study.evaluate.accuracy import accuracy_rows
from absa.study.params import load_params

_FILES = {
    "laptop": "semeval16/ABSA16_Laptops_Train_SB1_v2.xml",
    "restaurant": "semeval16/ABSA16_Restaurants_Train_SB1_v2.xml",
}
_LABELS = ("negative", "neutral", "positive")
# The pooling, the share that is joined, and the power of the weights.
_VARIANTS = {
    "plain": ("mean", 0.0, 0.0),
    "marking": ("aspect", 0.5, 0.35),
    "attending": ("attention", 0.5, 0.35),
}
_STUDY = Path(__file__).parents[1] / "studies" / "semeval16" / "params.yaml"


def measure() -> dict[str, Any]:
    examples = [
        replace(example, domain=domain)
        for domain, file in _FILES.items()
        for example in absa.read(public_file(file))
    ]
    held_out = set(dev_ids(examples, 0.25, 1))
    train = [example for example in examples if example.id not in held_out]
    dev = [example for example in examples if example.id in held_out]
    own = load_params(_STUDY).classifiers["minilm"].model_dump()
    answers = {}
    for name, (pooling, join, weigh) in _VARIANTS.items():
        changed = {"head": {"pooling": pooling}, "training": {"join": join, "weigh": weigh}}
        settings = TransformerSettings.model_validate(merged(own, changed))
        classifier, _ = finetune(resolve(settings.encoder), settings, _LABELS, train, [], 1)
        answers[name] = {1: [answer.label for answer in predict(classifier, dev)]}
    return {"dev_opinions": len(dev), "variants": accuracy_rows(answers, dev)}
