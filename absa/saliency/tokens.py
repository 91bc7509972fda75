"""Score tokens in batches and pool them into words, for the methods that look inside a network."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from absa.base.errors import AbsaError
from absa.models.classifier import Classifier, ModelError
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import Batch, batches, stack
from absa.records import Example, Floats
from absa.saliency.task import Pooling, Task

# A backward pass keeps the states of every layer, so its batches are this many times smaller.
SMALLER_BATCHES = 4


@contextmanager
def gradients_enabled(classifier: Classifier) -> Iterator[NeuralClassifier]:
    """Yield the classifier with gradients on, even if the caller has switched them off."""
    if not isinstance(classifier, NeuralClassifier):
        raise AbsaError(
            "this method looks inside the model, and this model gives only probabilities. "
            "Use search, lime, kernel-shap or occlusion."
        )
    with torch.inference_mode(False), torch.enable_grad(), classifier.running():
        yield classifier


def can_embed(classifier: Classifier, example: Example) -> bool:
    """Tell whether the network gives the embeddings that gradients start from."""
    try:
        with gradients_enabled(classifier) as model:
            rows = model.example_tokenizer.tokenize(example.first_words(1)).unmasked()
            [(_, batch)] = batches(rows, model.device, model.token_budget)
            model.network.embed(batch)
    except AbsaError as error:
        # Damaged weights, or this text, are for the method itself to report.
        return isinstance(error, ModelError)
    return True


def token_scores(
    tasks: Sequence[Task],
    score: Callable[[NeuralClassifier, Batch, Tensor], Tensor],
    pooling: Pooling,
) -> list[Floats]:
    """Return each task's word scores, pooled from those of its tokens.

    `score` takes a batch of unmasked examples and their labels, and returns a score for each row
    and position.
    """
    with gradients_enabled(tasks[0].classifier) as model:
        tables = [model.example_tokenizer.tokenize(task.example) for task in tasks]
        rows = stack([each.unmasked() for each in tables])
        found: dict[int, Floats] = {}

        def fill(budget: int) -> None:
            for indices, batch in batches(rows, model.device, budget // SMALLER_BATCHES):
                scores = score(model, batch, torch.tensor([tasks[i].label for i in indices]))
                for index, row in zip(indices.tolist(), scores.detach().cpu(), strict=True):
                    found[index] = tables[index].word_scores(row.double().numpy(), pooling)

        model.within_memory(fill)
    return [found[index] for index in range(len(tasks))]


def along_path(task: Task, scales: Sequence[float]) -> tuple[Floats, Floats]:
    """Scale the embeddings by each factor, and return the probabilities and their slopes.

    A slope is one position's part in the probability's derivative by that factor.
    """
    with gradients_enabled(task.classifier) as model:
        rows = model.example_tokenizer.tokenize(task.example).unmasked()

        def walk(budget: int) -> tuple[Floats, Floats]:
            probabilities, slopes = [], []
            for indices, batch in batches(
                stack([rows] * len(scales)), model.device, budget // SMALLER_BATCHES
            ):
                embedded = model.network.embed(batch).detach()
                factors = embedded.new_tensor([scales[index] for index in indices])
                scaled = (factors[:, None, None] * embedded).requires_grad_()
                probability = model.log_odds(batch, scaled)[:, task.label].sigmoid()
                [gradient] = torch.autograd.grad(probability.sum(), scaled)
                probabilities.append(probability.detach().cpu())
                slopes.append((gradient * embedded).sum(dim=-1).cpu().double())
            return torch.cat(probabilities).numpy(), torch.cat(slopes).numpy()

        return model.within_memory(walk)


def pooled(task: Task, scores: Floats, pooling: Pooling) -> Floats:
    """Pool the scores of the unmasked input's positions into one for each word."""
    with gradients_enabled(task.classifier) as model:
        return model.example_tokenizer.tokenize(task.example).word_scores(scores, pooling)
