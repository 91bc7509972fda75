"""Ways to score words, ours and other libraries', each from a model and examples to records."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from captum.attr import IntegratedGradients

import absa
from absa.models.tokens.batching import batches
from absa.records import Example, Floats, Saliency
from absa.saliency.methods import SaliencySettings
from absa.saliency.scoring import explain
from absa.saliency.search.requests import log_odds
from absa.saliency.tokens import gradients_enabled

# It is also given what the contenders before it found.
Contender = Callable[[absa.Model, Sequence[Example], dict[str, list[Saliency]]], list[Saliency]]
_MASK = "[MASK]"
_CAPTUM_STEPS = 50


def _ours(method: str, **settings: object) -> Contender:
    def contender(model: absa.Model, examples: Sequence[Example], _: object) -> list[Saliency]:
        chosen = SaliencySettings.model_validate({"removal": model.removal, **settings})
        return explain(model, examples, method, chosen, 0)

    return contender


def _each(score: Callable[[absa.Model, Example, Saliency], tuple[Floats, int]]) -> Contender:
    """For the label that `search` explained as a function, and with its number of rows in hand."""

    def contender(
        model: absa.Model, examples: Sequence[Example], earlier: dict[str, list[Saliency]]
    ) -> list[Saliency]:
        pairs = list(zip(examples, earlier["search, as a function"], strict=True))
        found = ((like, *score(model, example, like)) for example, like in pairs)
        return [
            replace(like, scores=tuple(scores), ranking=(), queries=rows)
            for like, scores, rows in found
        ]

    return contender


def _partition(model: absa.Model, example: Example, like: Saliency) -> tuple[Floats, int]:
    """On log-odds, as shap's own examples for sentiment are."""
    import shap

    rows = 0

    def answer(texts: Sequence[str]) -> Floats:
        nonlocal rows
        rows += len(texts)
        masks = np.array([text.split() for text in texts]) != _MASK
        return log_odds(model.probabilities(example, masks)[:, model.labels.index(like.label)])

    # It puts a space only before a mask.
    masker = shap.maskers.Text(r"\s+", mask_token=_MASK + " ", collapse_mask_token=False)
    text = " ".join("".join(word.split()) for word in example.words)
    explainer = shap.PartitionExplainer(answer, masker)
    return explainer([text], max_evals=like.queries, batch_size=32, silent=True).values[0], rows


def _captum(model: absa.Model, example: Example, like: Saliency) -> tuple[Floats, int]:
    """With its default of 50 steps, from the text with every word's tokens masked."""
    with gradients_enabled(model.classifier) as classifier:
        table = classifier.example_tokenizer.tokenize(example)
        [(_, batch)] = batches(table.unmasked(), classifier.device, classifier.token_budget)
        masked = batch.ids.clone()
        masked[0, table.links[:, 0]] = classifier.tokenizer.mask_token_id
        embed = classifier.network.embed

        def forward(embedded: torch.Tensor) -> torch.Tensor:
            copies = batch.part(torch.zeros(len(embedded), dtype=torch.long))
            return classifier.log_odds(copies, embedded).float()

        scores = IntegratedGradients(forward).attribute(
            embed(batch),
            embed(batch._replace(ids=masked)),
            target=model.labels.index(like.label),
            n_steps=_CAPTUM_STEPS,
            internal_batch_size=25,
        )
    return table.word_scores(scores[0].sum(dim=-1).detach().numpy(), "sum"), _CAPTUM_STEPS


OURS = {
    "gated-gradient": _ours("gated-gradient"),
    "relevance": _ours("relevance"),
    "search": _ours("search"),
    "lime": _ours("lime", lime={"queries": 512}),
}
WITH_OTHERS = OURS | {
    "search, as a function": _ours("search", search={"start": "phrases"}),
    "shap's partition": _each(_partition),
    "Captum's integrated gradients": _each(_captum),
}
