"""What the methods that look inside a network share: batches in, word scores out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from absa.base.errors import AbsaError
from absa.models.classifier import Classifier
from absa.models.networks.linearised import linearised
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import Batch, batches, stack
from absa.records import Example, Floats, Mask
from absa.saliency.task import Pass, Pooling, Task

# A backward pass keeps the states of every layer, so its batches are this many times smaller.
_SMALLER = 4


@contextmanager
def opened(classifier: Classifier) -> Iterator[NeuralClassifier]:
    """The model's network, with gradients on whatever the caller has switched off."""
    if not isinstance(classifier, NeuralClassifier):
        raise AbsaError(
            "this method looks inside the model, and this model gives only probabilities. "
            "Use search, lime, kernel-shap or occlusion."
        )
    with torch.inference_mode(False), torch.enable_grad(), classifier.running():
        yield classifier


def token_scores(
    tasks: Sequence[Task],
    score: Callable[[NeuralClassifier, Batch, Tensor], Tensor],
    pooling: Pooling,
) -> list[Floats]:
    """`score` takes a batch of unmasked examples and their labels, and gives [row, position]."""
    with opened(tasks[0].classifier) as model:
        slots = [model.encoder.slots(task.example) for task in tasks]
        rows = stack([each.unmasked() for each in slots])
        found: dict[int, Floats] = {}

        def fill(budget: int) -> None:
            for indices, batch in batches(rows, model.device, budget // _SMALLER):
                scores = score(model, batch, torch.tensor([tasks[i].label for i in indices]))
                for index, row in zip(indices.tolist(), scores.detach().cpu(), strict=True):
                    found[index] = slots[index].word_scores(row.double().numpy(), pooling)

        model.within_memory(fill)
    return [found[index] for index in range(len(tasks))]


def along_path(task: Task, scales: Sequence[float]) -> tuple[Floats, Floats]:
    """With the embeddings scaled by each factor: the probability, and each position's part in
    its derivative by that factor.
    """
    with opened(task.classifier) as model:
        rows = model.encoder.slots(task.example).unmasked()

        def walk(budget: int) -> tuple[Floats, Floats]:
            probabilities, slopes = [], []
            for indices, batch in batches(
                stack([rows] * len(scales)), model.device, budget // _SMALLER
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
    """From a score for each position of the unmasked input to one for each word."""
    with opened(task.classifier) as model:
        return model.encoder.slots(task.example).word_scores(scores, pooling)


def relevances(
    classifier: Classifier,
    examples: Sequence[Example],
    labels: Sequence[int | None],
    masks: Sequence[Mask] = (),
) -> list[Pass]:
    """What each seen word adds to the log-odds of a label, or with None of the prediction.

    `masks` are over the seen words. Each token of a hidden word becomes a mask token, or zero, so
    that no position moves.
    """
    with opened(classifier) as model:
        slots = [model.encoder.slots(example) for example in examples]
        rows = stack([each.unmasked() for each in slots])
        hidden = np.zeros(rows.ids.shape, dtype=bool)
        for row, mask in enumerate(masks):
            positions, words = slots[row].links.T
            hidden[row, positions[~mask[words]]] = True
        found: dict[int, Pass] = {}

        def fill(budget: int) -> None:
            for indices, batch in batches(rows, model.device, budget // _SMALLER):
                gone = torch.from_numpy(hidden[indices, : batch.ids.shape[1]]).to(model.device)
                answers = _relevance(model, batch, [labels[index] for index in indices], gone)
                for index, row, scores in zip(indices.tolist(), *answers, strict=True):
                    found[index] = Pass(row, slots[index].word_scores(scores, "sum"))

        model.within_memory(fill)
    return [found[index] for index in range(len(examples))]


def _relevance(
    model: NeuralClassifier, batch: Batch, labels: list[int | None], hidden: Tensor
) -> tuple[Floats, Floats]:
    """[row, label] probabilities, and [row, position] relevances."""
    if model.encoder.can_mask:
        masked = batch.ids.masked_fill(hidden, model.tokenizer.mask_token_id)
        embedded = model.network.embed(batch._replace(ids=masked))
    else:
        embedded = model.network.embed(batch) * ~hidden[..., None]
    embedded = embedded.detach().requires_grad_()
    with linearised(model.network):
        odds = model.log_odds(batch, embedded)
    probabilities = odds.detach().sigmoid().numpy()
    chosen = [
        int(row.argmax()) if label is None else label
        for row, label in zip(probabilities, labels, strict=True)
    ]
    [gradient] = torch.autograd.grad(odds[range(len(chosen)), chosen].sum(), embedded)
    return probabilities, (gradient * embedded.detach()).sum(dim=-1).cpu().double().numpy()
