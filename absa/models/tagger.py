"""A transformer that gives each word of a sentence a tag, read off the word's first token."""

from collections.abc import Sequence

import numpy as np
import torch

from absa.models.batching import batches, stack
from absa.models.encoding import Encoder
from absa.models.network import Network, build_head
from absa.models.pretrained import Pretrained, device, load_encoder, token_limit
from absa.models.slots import Slots
from absa.models.training import IGNORED, fit, seeded
from absa.records import Example, Ints
from absa.settings.asw import TaggerSettings
from absa.settings.models import Head, InputSettings


class Tagger:
    """Trained when made. Words that the encoder does not see get tag 0."""

    def __init__(
        self,
        source: Pretrained,
        settings: TaggerSettings,
        tag_count: int,
        sentences: Sequence[Example],
        tags: Sequence[Sequence[int]],
    ) -> None:
        with seeded(settings.seed):
            encoder, tokenizer = load_encoder(source, settings.layers)
            head = build_head(Head(), encoder.config.hidden_size, tag_count)
            self._network = Network(encoder, head, "none").to(device())
            inputs = InputSettings(question=None, overlong=settings.overlong)
            self.encoder = Encoder(tokenizer, inputs, token_limit(encoder, tokenizer))
            slots = [self.encoder.slots(sentence) for sentence in sentences]
            items = [each.unmasked() for each in slots]
            targets = np.full((len(items), max(item.lengths[0] for item in items)), IGNORED)
            for row, each, word_tags in zip(targets, slots, tags, strict=True):
                words, positions = _first_tokens(each)
                row[positions] = np.array(word_tags)[words]
            fit(self._network, items, targets, settings.training, settings.seed)

    def tag(self, sentences: Sequence[Example]) -> list[list[int]]:
        slots = [self.encoder.slots(sentence) for sentence in sentences]
        tags = [np.zeros(len(sentence.words), dtype=np.int64) for sentence in sentences]
        with torch.no_grad():
            for indices, batch in batches(stack([each.unmasked() for each in slots]), device()):
                best = self._network(batch).argmax(dim=-1).cpu().numpy()
                for index, row in zip(indices, best, strict=True):
                    words, positions = _first_tokens(slots[index])
                    tags[index][words] = row[positions]
        return [row.tolist() for row in tags]


def _first_tokens(slots: Slots) -> tuple[Ints, Ints]:
    words, first = np.unique(slots.links[:, 1], return_index=True)
    return words, slots.links[first, 0]
