"""What the methods that look inside a network share: batches in, word scores out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from absa.base.errors import AbsaError
from absa.models.classifier import Classifier
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import Batch, batches, stack
from absa.saliency.task import Task, WordScores


class TokenScores(NamedTuple):
    # [example, position]
    scores: Tensor
    # Each has one value an example.
    diagnostics: dict[str, Tensor]


def explain_tokens(
    classifier: Classifier,
    tasks: Sequence[Task],
    score: Callable[[NeuralClassifier, Batch, Tensor], TokenScores],
    pooling: str,
    queries: int,
) -> list[WordScores]:
    """`score` is given the model, a batch of unmasked examples and their predicted labels."""
    if not isinstance(classifier, NeuralClassifier):
        raise AbsaError(
            "this method looks inside the model, and this model gives only probabilities. "
            "Use lime, kernel-shap or occlusion."
        )
    slots = [classifier.encoder.slots(task.example) for task in tasks]
    rows = stack([each.unmasked() for each in slots])
    found: dict[int, WordScores] = {}

    def fill(budget: int) -> None:
        # Integrated gradients sizes its own batches by the same budget.
        classifier.token_budget = budget
        for indices, batch in batches(rows, classifier.device, budget):
            labels = torch.tensor([tasks[i].label for i in indices], device=classifier.device)
            scores, diagnostics = score(classifier, batch, labels)
            by_token = scores.detach().cpu().double().numpy()
            for row, index in enumerate(indices.tolist()):
                own = {name: values[row].item() for name, values in diagnostics.items()}
                words = slots[index].word_scores(by_token[row], pooling)
                found[index] = WordScores(words, queries, own)

    classifier.within_memory(fill)
    return [found[index] for index in range(len(tasks))]
