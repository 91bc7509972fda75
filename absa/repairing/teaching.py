"""A short training with no labels, on a copy of a transformer."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from absa.base.errors import AbsaError
from absa.models.classifier import Query, keep_all
from absa.models.loading.checkpoint import Checkpoint
from absa.models.model import Model
from absa.models.networks.sequence_classifier import SequenceClassifier
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import batches, stack
from absa.models.training.loop import add_gradient, seeded, train_network
from absa.records import Ints
from absa.repairing.lessons import Lesson
from absa.settings.models import Recipe

_RECIPE = Recipe(epochs=1, batch_size=16, learning_rate=4e-5, clip=1.0, keep="last")
# A sure answer is softened, so that how sure it was is kept too.
_TEMPERATURE = 4.0
# The weight of the copies' agreement with each other, against that with the old answer.
_PAIRING = 2.5


def transformer_of(model: Model) -> NeuralClassifier:
    """Return a model's classifier, and refuse one that a repair can't train and save."""
    classifier = model.classifier
    if isinstance(classifier, NeuralClassifier):
        network = classifier.network
        if isinstance(network, SequenceClassifier) and _has_plain_weights(network.model):
            return classifier
    raise AbsaError(
        f"'{model.name}' can't be repaired: that takes a transformers model for sequence "
        "classification, neither quantised nor offloaded. Train it again on what `absa rebalance` "
        "makes of its training data."
    )


def _has_plain_weights(model: Any) -> bool:
    adapter = getattr(model, "active_peft_config", None)
    if getattr(model, "is_quantized", False) or getattr(adapter, "is_prompt_learning", False):
        return False
    weights = model.state_dict().values()
    return all(type(w) is torch.Tensor and not (w.is_meta or w.is_quantized) for w in weights)


def taught(model: Model, lessons: Sequence[Lesson], seed: int) -> Model:
    """Return a copy of the model that has learnt the lessons."""
    old = transformer_of(model)
    queries = [Query(lesson.plain, keep_all(lesson.plain)[None]) for lesson in lessons]
    old_odds = old.outputs.log_odds(old.logits(queries, model.removal))
    with seeded(seed):
        weights: Any = deepcopy(old.network.model)
        weights = weights.float().eval()
        if hasattr(weights, "merge_and_unload"):
            weights = weights.merge_and_unload()
        name, trusted = f"{model.name} (repaired)", old.network.trusted
        checkpoint = Checkpoint(name, weights, old.tokenizer, trusted=trusted)
        network = checkpoint.classifier_network()
        new = NeuralClassifier(network, old.tokenizer, old.outputs, old.example_tokenizer)

        def loss(chosen: Ints, budget: int, *, mixed: bool) -> None:
            network.zero_grad()
            # Without dropout, whose noise is wider than most gaps between the copies.
            with network.running():
                add_gradient(_loss(new, [lessons[at] for at in chosen], old_odds[chosen], budget))

        train_network(network, len(lessons), loss, _RECIPE, seed, None, None)
    places = ("source", "tokenizer", "revision")
    chosen = {key: value for key, value in model.chosen.items() if key not in places}
    return checkpoint.as_model(new, new, model.aspects, chosen).with_removal(model.removal)


def _loss(
    classifier: NeuralClassifier, lessons: Sequence[Lesson], old_odds: torch.Tensor, budget: int
) -> torch.Tensor:
    """Return how far a lesson's copies are from the old answer, and from each other.

    The second term is counterfactual logit pairing (Garg et al. 2019).
    """
    copies = [copy for lesson in lessons for copy in lesson.copies]
    tokenize = classifier.example_tokenizer.tokenize
    rows = stack([tokenize(copy).rows(keep_all(copy)[None], "delete") for copy in copies])
    places, parts = zip(*batches(rows, classifier.device, budget), strict=True)
    odds = torch.cat([classifier.log_odds(part) for part in parts])[
        np.concatenate(places).argsort()
    ]
    losses = []
    for own, old in zip(odds.split([len(each.copies) for each in lessons]), old_odds, strict=True):
        mean = own.mean(dim=0)
        kept = functional.binary_cross_entropy_with_logits(
            mean / _TEMPERATURE, (old / _TEMPERATURE).sigmoid()
        )
        paired = functional.smooth_l1_loss(own, mean.expand_as(own), beta=0.1)
        losses.append(_TEMPERATURE**2 * kept + _PAIRING * paired)
    return torch.stack(losses).mean()
