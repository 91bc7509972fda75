"""What the methods that look inside a transformer share: batches in, word scores out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from absa.base.errors import AbsaError
from absa.models.batching import Batch, batches, stack
from absa.models.classifier import Classifier
from absa.models.transformer import TransformerClassifier
from absa.saliency.task import Task, WordScores


class TokenScores(NamedTuple):
    # [example, position]
    scores: Tensor
    # Each has one value an example.
    diagnostics: dict[str, Tensor]


def explain_tokens(
    classifier: Classifier,
    tasks: Sequence[Task],
    score: Callable[[TransformerClassifier, Batch, Tensor], TokenScores],
    pooling: str,
    queries: int,
) -> list[WordScores]:
    """`score` is given the model, a batch of unmasked examples and their predicted labels."""
    if not isinstance(classifier, TransformerClassifier):
        raise AbsaError(
            "this method looks inside the model, and this model gives only probabilities. "
            "Use lime, kernel-shap or occlusion."
        )
    slots = [classifier.encoder.slots(task.example) for task in tasks]
    rows = stack([each.unmasked() for each in slots])
    found = {}
    for indices, batch in batches(rows, classifier.device, classifier.token_budget):
        labels = torch.tensor([tasks[i].label for i in indices], device=classifier.device)
        scores, diagnostics = score(classifier, batch, labels)
        for row, index in enumerate(indices):
            words = slots[index].word_scores(scores[row].detach().cpu().double().numpy(), pooling)
            own = {name: values[row].item() for name, values in diagnostics.items()}
            found[index] = WordScores(words, queries, own)
    return [found[index] for index in range(len(tasks))]
