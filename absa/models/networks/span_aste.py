"""Span-ASTE (Xu et al. 2021): score every span as a target or an opinion, then pair the best."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from absa.models.accelerator import NETWORK_LOCK, device, in_batches, on_device
from absa.models.loading.encoder import saved_encoder
from absa.models.loading.folder import save_network
from absa.models.networks.transformer import Transformer
from absa.models.tokens.batching import batches, stack
from absa.models.tokens.tokenizer import ExampleTokenizer
from absa.models.training.loop import History, add_gradient, train_network
from absa.records import Example, Ints, Span
from absa.settings.models import InputSettings, Overlong, Recipe

POLARITIES = ("positive", "negative", "neutral")
# (target, opinion) -> polarity. A span here is its first and its last word.
Triplets: TypeAlias = Mapping[tuple[Span, Span], str]
_WIDEST = 8
_TARGET, _OPINION = 1, 2
# The least distance in each bucket after the first.
_BUCKETS = (1, 2, 3, 4, 5, 8, 16, 32, 64)


class _Scored(NamedTuple):
    spans: list[Span]
    # [span, kind]
    mentions: Tensor
    pairs: list[tuple[Span, Span]]
    # [pair, none or polarity]
    relations: Tensor


def _scorer(inputs: int, outputs: int) -> nn.Sequential:
    linears = [nn.Linear(inputs, 150), nn.Linear(150, 150), nn.Linear(150, outputs)]
    for linear in linears:
        nn.init.xavier_normal_(linear.weight)
    hidden = (part for linear in linears[:2] for part in (linear, nn.ReLU(), nn.Dropout(0.4)))
    return nn.Sequential(*hidden, linears[2])


class _Scorers(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.widths = nn.Embedding(_WIDEST, 20)
        self.distances = nn.Embedding(len(_BUCKETS) + 1, 128)
        for table in (self.widths, self.distances):
            nn.init.xavier_normal_(table.weight)
        self.mention = _scorer(2 * width + 20, 3)
        self.relation = _scorer(2 * (2 * width + 20) + 128, 1 + len(POLARITIES))

    def forward(self, states: Tensor) -> Tensor:
        """Pass the states on unchanged, since `score` takes them a sentence at a time."""
        return states

    def score(self, words: Tensor) -> _Scored:
        count = len(words)
        spans = [(a, b) for a in range(count) for b in range(a, min(a + _WIDEST, count))]
        first, last = torch.tensor(spans, device=words.device).T
        vectors = torch.cat([words[first], words[last], self.widths(last - first)], dim=1)
        mentions = self.mention(vectors).float()
        best = mentions.detach().softmax(dim=1).topk(math.ceil(count / 2), dim=0).indices
        target, opinion = torch.cartesian_prod(best[:, _TARGET], best[:, _OPINION]).T
        apart = torch.minimum(
            (first[target] - last[opinion]).abs(), (first[opinion] - last[target]).abs()
        )
        bucket = torch.bucketize(apart, apart.new_tensor(_BUCKETS), right=True)
        joined = torch.cat([vectors[opinion], vectors[target], self.distances(bucket)], dim=1)
        pairs = [
            (spans[t], spans[o]) for t, o in zip(target.tolist(), opinion.tolist(), strict=True)
        ]
        return _Scored(spans, mentions, pairs, self.relation(joined).float())


class SpanAste:
    def __init__(self, encoder: Any, tokenizer: Any, overlong: Overlong) -> None:
        self._scorers = _Scorers(encoder.config.hidden_size)
        self._network = on_device(Transformer(encoder, self._scorers, "none"))
        self._tokenizer = tokenizer
        inputs = InputSettings(question=None, overlong=overlong)
        self.example_tokenizer = ExampleTokenizer(
            tokenizer, inputs, self._network.token_limit(tokenizer)
        )

    @classmethod
    def load(cls, folder: Path, overlong: Overlong) -> Self:
        # New layers draw from the generator that a training in another thread has seeded.
        with NETWORK_LOCK:
            model = cls(*saved_encoder(folder), overlong)
        model._scorers.load_state_dict(load_file(folder / "head.safetensors"))
        return model

    def save(self, folder: Path) -> None:
        save_network(self._network, self._tokenizer, folder)

    def learn(
        self,
        sentences: Sequence[Example],
        gold: Sequence[Triplets],
        recipe: Recipe,
        seed: int,
        dev_score: Callable[[], float],
        checkpoints: Path | None,
    ) -> History:
        def loss(chosen: Ints, budget: int, *, mixed: bool) -> None:
            self._network.zero_grad()
            for part in self._scored([sentences[i] for i in chosen], budget, mixed=mixed):
                losses = [_loss(scored, gold[chosen[index]]) for index, scored in part.items()]
                add_gradient(torch.stack(losses).sum() / len(chosen))

        return train_network(
            self._network, len(sentences), loss, recipe, seed, dev_score, checkpoints
        )

    def triplets(self, sentences: Sequence[Example]) -> list[Triplets]:
        found = {}

        def fill(budget: int) -> None:
            for part in self._scored(sentences, budget, mixed=False):
                for index, scored in part.items():
                    best = zip(scored.pairs, scored.relations.argmax(dim=1).tolist(), strict=True)
                    found[index] = {pair: POLARITIES[kind - 1] for pair, kind in best if kind}

        in_batches(fill)
        return [found[index] for index in range(len(sentences))]

    def _scored(
        self, sentences: Sequence[Example], budget: int, *, mixed: bool
    ) -> Iterator[dict[int, _Scored]]:
        """Yield each batch's scores by index in `sentences`. A word is the mean of its tokens."""
        tables = [self.example_tokenizer.tokenize(sentence) for sentence in sentences]
        for indices, batch in batches(stack([s.unmasked() for s in tables]), device(), budget):
            part = {}
            with torch.autocast(device().type, torch.bfloat16, enabled=mixed):
                for index, states in zip(indices.tolist(), self._network(batch), strict=True):
                    positions, words = torch.from_numpy(tables[index].links).T
                    shares = states.new_zeros(tables[index].words_seen, len(states))
                    shares[words, positions] = 1
                    part[index] = self._scorers.score(functional.normalize(shares, p=1) @ states)
            yield part


def _loss(scored: _Scored, gold: Triplets) -> Tensor:
    """Sum the loss over spans and over pairs. A gold span that was pruned is not put back."""
    kinds = {opinion: _OPINION for _, opinion in gold} | {target: _TARGET for target, _ in gold}
    wanted = (
        (scored.mentions, [kinds.get(span, 0) for span in scored.spans]),
        (
            scored.relations,
            [1 + POLARITIES.index(gold[p]) if p in gold else 0 for p in scored.pairs],
        ),
    )
    mention, relation = (
        functional.cross_entropy(
            logits, torch.tensor(labels, device=logits.device), reduction="sum"
        )
        for logits, labels in wanted
    )
    return mention + relation
