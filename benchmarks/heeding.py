"""Find which of marking, joining and weighing matter, on a dev split of SemEval-2016."""

from dataclasses import replace
from typing import Any

import absa
from absa.base.folders import SMALL_ENCODER
from absa.data.downloads import public_file
from absa.data.splits import dev_ids
from absa.models.classifier import predict
from absa.models.loading.pretrained import resolve
from absa.models.training.finetuning import finetune
from absa.settings.models import TransformerSettings
from absa.study.evaluate.accuracy import accuracy_rows

_FILES = {
    "laptop": "semeval16/ABSA16_Laptops_Train_SB1_v2.xml",
    "restaurant": "semeval16/ABSA16_Restaurants_Train_SB1_v2.xml",
}
_LABELS = ("negative", "neutral", "positive")
# The pooling, the share that is joined, the power of the weights, and the epochs.
_VARIANTS = {
    "all three": ("aspect", 0.5, 0.5, 2),
    "none": ("mean", 0.0, 0.0, 2),
    "no joining": ("aspect", 0.0, 0.5, 2),
    "no marking": ("mean", 0.5, 0.5, 2),
    "no weighing": ("aspect", 0.5, 0.0, 2),
    "all three, longer": ("aspect", 0.5, 0.5, 4),
    "none, longer": ("mean", 0.0, 0.0, 4),
}
_RECIPE = {
    "batch_size": 16,
    "learning_rate": 1.2e-4,
    "head_learning_rate": 1e-3,
    "clip": 1.0,
    "freeze_word_embeddings": True,
    "mixed_precision": True,
}


def measure() -> dict[str, Any]:
    examples = [
        replace(example, domain=domain)
        for domain, file in _FILES.items()
        for example in absa.read(public_file(file))
    ]
    held_out = set(dev_ids(examples, 0.25, 1))
    train = [example for example in examples if example.id not in held_out]
    dev = [example for example in examples if example.id in held_out]
    answers = {}
    for name, (pooling, join, weigh, epochs) in _VARIANTS.items():
        given = {
            "encoder": SMALL_ENCODER,
            "input": {"question": "{entity} {attribute}"},
            "head": {"pooling": pooling},
            "training": _RECIPE | {"join": join, "weigh": weigh, "epochs": epochs},
        }
        settings = TransformerSettings.model_validate(given)
        classifier, _ = finetune(resolve(SMALL_ENCODER), settings, _LABELS, train, [], 1)
        answers[name] = {1: [answer.label for answer in predict(classifier, dev)]}
    return {"dev_opinions": len(dev), "variants": accuracy_rows(answers, dev)}
