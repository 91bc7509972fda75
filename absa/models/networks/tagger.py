"""A transformer that gives each word of a sentence a tag, read off the word's first token."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from torch import nn

from absa.models.accelerator import device, in_batches, on_device
from absa.models.loading.encoder import encoder_to_train
from absa.models.loading.folder import load_transformer, save_network
from absa.models.loading.pretrained import Pretrained
from absa.models.networks.network import build_head
from absa.models.networks.transformer import Transformer
from absa.models.tokens.batching import batches, stack
from absa.models.tokens.table import TokenTable
from absa.models.tokens.tokenizer import ExampleTokenizer
from absa.models.training.loop import IGNORED, fit, seeded
from absa.records import Example, Ints
from absa.settings.asw import TaggerSettings
from absa.settings.models import Head, InputSettings, Overlong


class Tagger:
    """Tags the words of sentences. Words that the encoder does not see get tag 0."""

    def __init__(self, encoder: Any, head: nn.Module, tokenizer: Any, overlong: Overlong) -> None:
        self._network = on_device(Transformer(encoder, head, "none"))
        self._tokenizer = tokenizer
        inputs = InputSettings(question=None, overlong=overlong)
        self.example_tokenizer = ExampleTokenizer(
            tokenizer, inputs, self._network.token_limit(tokenizer)
        )

    @classmethod
    def train(
        cls,
        source: Pretrained,
        settings: TaggerSettings,
        tag_count: int,
        sentences: Sequence[Example],
        tags: Sequence[Sequence[int]],
        checkpoints: Path | None = None,
    ) -> Self:
        with seeded(settings.seed):
            encoder, tokenizer = encoder_to_train(source, settings)
            head = build_head(Head(), encoder.config.hidden_size, tag_count)
            tagger = cls(encoder, head, tokenizer, settings.overlong)
            tables = [tagger.example_tokenizer.tokenize(sentence) for sentence in sentences]
            items = [each.unmasked() for each in tables]
            targets = np.full((len(items), max(item.lengths[0] for item in items)), IGNORED)
            for row, each, word_tags in zip(targets, tables, tags, strict=True):
                words, positions = _first_tokens(each)
                row[positions] = np.array(word_tags)[words]
            recipe, seed = settings.training, settings.seed
            fit(tagger._network, items.__getitem__, targets, recipe, seed, None, checkpoints)
        return tagger

    @classmethod
    def load(cls, folder: Path, tag_count: int, overlong: Overlong) -> Self:
        return cls(*load_transformer(folder, Head(), tag_count), overlong)

    def save(self, folder: Path) -> None:
        save_network(self._network, self._tokenizer, folder)

    def tag(self, sentences: Sequence[Example]) -> list[list[int]]:
        tables = [self.example_tokenizer.tokenize(sentence) for sentence in sentences]
        rows = stack([each.unmasked() for each in tables])
        tags = [np.zeros(len(sentence.words), dtype=np.int64) for sentence in sentences]

        def fill(budget: int) -> None:
            for indices, batch in batches(rows, device(), budget):
                best = self._network(batch).argmax(dim=-1).cpu().numpy()
                for index, row in zip(indices, best, strict=True):
                    words, positions = _first_tokens(tables[index])
                    tags[index][words] = row[positions]

        in_batches(fill)
        return [row.tolist() for row in tags]


def _first_tokens(table: TokenTable) -> tuple[Ints, Ints]:
    words, first = np.unique(table.links[:, 1], return_index=True)
    return words, table.links[first, 0]
