"""A vector for each phrase, from a sentence encoder."""

from collections.abc import Sequence

import numpy as np
from torch import nn

from absa.data.words import split_at_spaces, words_at
from absa.models.accelerator import device, in_batches, on_device
from absa.models.loading.pretrained import Pretrained, load_encoder
from absa.models.networks.transformer import Transformer
from absa.models.tokens.batching import batches, stack
from absa.models.tokens.tokenizer import ExampleTokenizer
from absa.records import Example, Floats
from absa.settings.models import InputSettings


def embed_phrases(source: Pretrained, phrases: Sequence[str]) -> Floats:
    """Return each phrase's mean last state at length 1, as sentence-transformers pools them."""
    model, tokenizer = load_encoder(source)
    network = on_device(Transformer(model, nn.Identity(), "mean"))
    inputs = InputSettings(question=None, overlong="cut")
    example_tokenizer = ExampleTokenizer(tokenizer, inputs, network.token_limit(tokenizer))
    rows = stack([example_tokenizer.tokenize(_example(phrase)).unmasked() for phrase in phrases])
    vectors = np.empty((len(phrases), model.config.hidden_size))

    def fill(budget: int) -> None:
        for indices, batch in batches(rows, device(), budget):
            vectors[indices] = nn.functional.normalize(network(batch)).cpu().numpy()

    in_batches(fill)
    return vectors


def _example(phrase: str) -> Example:
    text = phrase.strip() or "-"
    offsets = split_at_spaces(text)
    return Example(id=text, text=text, words=words_at(text, offsets), offsets=offsets, sentence="")
