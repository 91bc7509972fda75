"""Training items a second against transformers.Trainer, on the same model, data and recipe."""

import tempfile
import time
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import DataCollatorWithPadding, Trainer, TrainingArguments

from absa.data.splits import sample
from absa.models.classifier import accuracy, predict
from absa.models.loading.pretrained import resolve
from absa.models.networks.network import Network
from absa.models.neural import NeuralClassifier
from absa.models.tokens.question import ask
from absa.models.training.finetuning import untrained
from absa.models.training.loop import fit, seeded
from absa.records import Example
from absa.settings.models import Recipe, TransformerSettings
from absa.study.params import load_params
from benchmarks.subjects import STUDY, study_examples

_ITEMS = 2560
_SEEDS = (1, 2, 3)


class _ForTrainer(nn.Module):
    """The same encoder and head, through transformers' own forward pass."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.encoder, self.head = network.encoder, network.head

    def forward(
        self, input_ids: Tensor, token_type_ids: Tensor, attention_mask: Tensor, labels: Tensor
    ) -> dict[str, Tensor]:
        states = self.encoder(input_ids, attention_mask, token_type_ids).last_hidden_state
        return {"loss": nn.functional.cross_entropy(self.head(states[:, 0]), labels)}


def _ours(model: NeuralClassifier, items: Sequence[Example], recipe: Recipe, seed: int) -> None:
    rows = [model.example_tokenizer.tokenize(example).unmasked() for example in items]
    fit(
        model.network,
        rows.__getitem__,
        np.array([model.labels.index(e.label) for e in items]),
        recipe,
        seed,
    )


def _trainer(model: NeuralClassifier, items: Sequence[Example], recipe: Recipe, seed: int) -> None:
    """With dynamic padding, batches grouped by length and fused AdamW: the Trainer at its best."""
    question = model.example_tokenizer.settings.question
    rows = [
        {
            **model.tokenizer(ask(question, e), " ".join(e.words)),
            "labels": model.labels.index(e.label),
        }
        for e in items
    ]
    network = model.network.requires_grad_(True)
    network.encoder.get_input_embeddings().requires_grad_(not recipe.freeze_word_embeddings)
    rates = ((network.encoder, recipe.learning_rate), (network.head, recipe.head_learning_rate))
    groups = [{"params": [w for w in p.parameters() if w.requires_grad], "lr": r} for p, r in rates]
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            num_train_epochs=recipe.epochs,
            per_device_train_batch_size=recipe.batch_size,
            warmup_steps=round(recipe.warmup * recipe.epochs * len(items) / recipe.batch_size),
            max_grad_norm=recipe.clip or 0,
            train_sampling_strategy="group_by_length",
            seed=seed,
            save_strategy="no",
            logging_strategy="no",
            report_to="none",
            disable_tqdm=True,
            use_cpu=True,
        )
        Trainer(
            _ForTrainer(network),
            arguments,
            DataCollatorWithPadding(model.tokenizer),
            rows,
            optimizers=(
                torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True),
                None,
            ),
        ).train()
    network.eval()


def measure() -> dict[str, Any]:
    params = load_params(STUDY / "params.yaml")
    settings, labels = params.classifiers["minilm"], params.data.labels
    assert isinstance(settings, TransformerSettings)
    recipe = settings.training.model_copy(update={"epochs": 1})
    items, test = sample(study_examples("train"), _ITEMS, balanced=False), study_examples("test")
    results: dict[str, Any] = {}
    for seed in _SEEDS:
        for name, train in (("absa", _ours), ("trainer", _trainer)):
            with seeded(seed):
                model = untrained(resolve(settings.encoder), settings, labels, items)
                started = time.perf_counter()
                train(model, items, recipe, seed)
                seconds = time.perf_counter() - started
            runs = results.setdefault(name, {"items_a_second": [], "accuracy": []})
            runs["items_a_second"].append(round(len(items) / seconds, 1))
            runs["accuracy"].append(round(accuracy(test, predict(model, test)), 1))
    ratio = fmean(results["absa"]["items_a_second"]) / fmean(results["trainer"]["items_a_second"])
    return {"items": len(items), "ratio": round(ratio, 2), **results}
