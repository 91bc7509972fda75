"""Real architectures and kinds of tokenizer, with random weights and a hundred-odd tokens."""

from functools import cache
from string import ascii_lowercase, punctuation

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSequenceClassification,
    PreTrainedTokenizerFast,
)

from absa.models.classifier import Query
from absa.models.networks.network import build_head
from absa.models.networks.transformer import Transformer
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import batches, stack
from absa.settings.models import Head, InputSettings
from helpers import DECIDING, FILLER, LABELS, example

KINDS = ("wordpiece", "bytes", "unigram")
TEXTS = ["The tea wasn't cheap, but great!", "Hm", "We don't like awful soup."]
_WORDS = [*FILLER, *DECIDING, "don", "wasn", "soup", "cheap", "good", "bad", "very"]
_SPECIAL = {
    "cls_token": "<s>",
    "pad_token": "<pad>",
    "eos_token": "</s>",
    "unk_token": "<unk>",
    "mask_token": "<mask>",
}
_SIZES = {
    "vocab_size": 400,
    "hidden_size": 32,
    "embedding_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 4,
    "bos_token_id": 0,
    "pad_token_id": 1,
    "eos_token_id": 2,
    "decoder_start_token_id": 2,
    # Wide enough that a mistake in any layer shows in the output.
    "initializer_range": 0.3,
}
_OWN = {
    "bart": {"decoder_layers": 1, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48, "init_std": 0.3},
    "distilbert": {"hidden_dim": 48},
    "funnel": {"block_sizes": [1, 1], "d_head": 8, "d_inner": 48, "num_hidden_layers": ...},
    "longformer": {"attention_window": 8},
    "mobilebert": {"intra_bottleneck_size": 16, "normalization_type": "layer_norm"},
    "reformer": {
        "axial_pos_embds_dim": [16, 16],
        "axial_pos_shape": [8, 8],
        "max_position_embeddings": 64,
        "attn_layers": ["local", "lsh"],
        "local_attn_chunk_length": 4,
        "lsh_attn_chunk_length": 4,
        "num_buckets": 2,
    },
    "t5": {"d_kv": 8, "d_ff": 48, "num_decoder_layers": 1},
    "xlnet": {"d_model": 32, "n_head": 4, "d_head": 8, "d_inner": 48},
}


@cache
def _backend(kind):
    special = list(_SPECIAL.values())
    letters = ascii_lowercase + punctuation
    if kind == "wordpiece":
        pieces = dict.fromkeys([*special, *_WORDS, *letters, *(f"##{each}" for each in letters)])
        ids = {piece: index for index, piece in enumerate(pieces)}
        backend = Tokenizer(models.WordPiece(ids, unk_token="<unk>"))
        backend.normalizer = normalizers.BertNormalizer()
        backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    elif kind == "unigram":
        # As in SentencePiece, the special tokens are ordinary pieces too.
        pieces = [*special, "▁", *(f"▁{word}" for word in _WORDS), *letters]
        backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
        backend.pre_tokenizer = pre_tokenizers.Metaspace()
    else:
        backend = Tokenizer(models.BPE())
        backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=390, special_tokens=special, initial_alphabet=alphabet, show_progress=False
        )
        backend.train_from_iterator([" " + " ".join(_WORDS), '."', '"!', "don"], trainer)
    backend.post_processor = (
        processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
        if kind == "bytes"
        else processors.TemplateProcessing(
            single="<s> $A </s>",
            pair="<s> $A </s> $B:1 </s>:1",
            special_tokens=[("<s>", 0), ("</s>", 2)],
        )
    )
    return backend.to_str()


def tokenizer(kind="wordpiece", *, decoder=False, **settings):
    """A new one. A decoder's adds no special tokens, and has none for masking."""
    backend = Tokenizer.from_str(_backend(kind))
    if decoder:
        backend.post_processor = processors.ByteLevel(trim_offsets=False)
    special = {"eos_token": "</s>"} if decoder else _SPECIAL
    names = ["input_ids", "attention_mask", *(["token_type_ids"] if kind == "wordpiece" else [])]
    settings = {"model_input_names": names} | special | settings
    return PreTrainedTokenizerFast(tokenizer_object=backend, **settings)


def network(architecture="bert", kind=AutoModelForSequenceClassification, **options):
    torch.manual_seed(0)
    options = _SIZES | _OWN.get(architecture, {}) | options
    given = {name: value for name, value in options.items() if value is not ...}
    model = kind.from_config(AutoConfig.for_model(architecture, **given))
    for name, weight in model.named_parameters():
        if name.endswith("bias"):
            weight.data.normal_(std=0.3)
    return model.eval()


def saved(folder, model, words=None):
    model.save_pretrained(folder)
    (words or tokenizer()).save_pretrained(folder)
    return folder


def own_classifier(architecture="bert", kind="wordpiece", **inputs):
    """As a study builds one."""
    encoder = network(architecture, AutoModel, num_hidden_layers=3)
    whole = Transformer(encoder, build_head(Head(), 32, len(LABELS)))
    return NeuralClassifier(whole, tokenizer(kind), LABELS, InputSettings(**inputs))


def logits(model, words, texts=TEXTS, pair=None, **options):
    """As transformers itself gives them, a text at a time."""
    options = {"truncation": True, "return_tensors": "pt"} | options
    with torch.no_grad():
        return torch.cat([model(**words(text, pair, **options)).logits for text in texts])


def answers(model, texts=TEXTS, aspect=None):
    """The unmasked probabilities from `absa.load`'s model, with all texts in one batch."""
    examples = [example(text, aspect=aspect) for text in texts]
    queries = [Query(each, np.ones((1, len(each.words)), dtype=bool)) for each in examples]
    return np.concatenate(model.classifier.probabilities(queries, model.removal))


def batch_of(classifier, texts=TEXTS):
    """One padded batch, with its rows in the order of the texts."""
    rows = stack(
        [classifier.example_tokenizer.tokenize(example(text)).unmasked() for text in texts]
    )
    [(order, batch)] = batches(rows, classifier.device, 2**20)
    return batch.part(torch.from_numpy(order.argsort()))


def gradients(classifier, texts=TEXTS):
    """The probabilities by way of the embeddings, and the gradient of the first label's odds."""
    batch = batch_of(classifier, texts)
    with torch.inference_mode(False), torch.enable_grad(), classifier.running():
        batch = type(batch)(batch.ids.clone(), batch.segments.clone(), batch.real.clone())
        embedded = classifier.network.embed(batch).detach().requires_grad_()
        odds = classifier.log_odds(batch, embedded)
        return odds.detach().sigmoid(), torch.autograd.grad(odds[:, 0].sum(), embedded)[0]


def attention(classifier, texts=TEXTS):
    with classifier.running(), torch.no_grad():
        return classifier.network.attention(batch_of(classifier, texts))
