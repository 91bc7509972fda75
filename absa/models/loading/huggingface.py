"""Hugging Face sequence classifiers that were trained elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from absa.base.errors import AbsaError
from absa.models.loading.pretrained import is_bert_like, loading
from absa.models.networks.network import Network
from absa.models.networks.transformer import Transformer
from absa.models.neural import NeuralClassifier
from absa.models.tokens.batching import Batch
from absa.settings.models import InputSettings

# As a model's own users would ask it: the text as written, and an aspect as the second of a pair.
AS_PUBLISHED = InputSettings(pre_split=False, question_first=False)


class _WholeModel(Transformer):
    """A head that is not known here is run by the model's own forward pass."""

    def __init__(self, model: Any) -> None:
        super().__init__(model.base_model, nn.Identity())
        self.model = model
        self.fast_layers = None

    def forward(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        with self._embedding_replaced(embedded):
            logits: Tensor = self.model(
                **self._inputs(batch), attention_mask=batch.real.long()
            ).logits
        return logits


class Opaque(Network):
    """A model with no BERT-like embedding block, such as GPT-2. It gives only its logits."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(model, nn.Identity(), "first")
        self._takes_segments = "token_type_ids" in tokenizer.model_input_names

    def token_limit(self, tokenizer: Any) -> int:
        # A model with relative positions gives none, or -1.
        positions = max(getattr(self.encoder.config, "max_position_embeddings", 0), 0)
        return int(min(tokenizer.model_max_length, positions or 2**16))

    def forward(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        """Rows of one length at a time: these models differ in the side on which they pad."""
        lengths = batch.real.sum(dim=1)
        logits = torch.empty(len(lengths), self.encoder.config.num_labels, device=lengths.device)
        # A decoder that has no padding token takes one row at a time.
        most = 1 if self.encoder.config.pad_token_id is None else len(lengths)
        for length in lengths.unique().tolist():
            for rows in (lengths == length).nonzero().squeeze(1).split(most):
                inputs = {"input_ids": batch.ids, "attention_mask": batch.real.long()}
                inputs |= {"token_type_ids": batch.segments} if self._takes_segments else {}
                cut = {name: values[rows, :length] for name, values in inputs.items()}
                logits[rows] = self.encoder(**cut).logits
        return logits

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise AbsaError(
            f"a {self.encoder.config.model_type} model gives only probabilities here. "
            "Use lime, kernel-shap or occlusion."
        )

    word_embeddings = embed = attention = _refuse


def foreign_network(model: Any, tokenizer: Any) -> Network:
    """The known heads read the first position only, which lets the fast path serve them."""
    if not is_bert_like(model.base_model, tokenizer):
        return Opaque(model, tokenizer)
    as_sequence = nn.Unflatten(1, (1, -1))
    # A model's own code may reuse a known name for something else.
    match type(model).__module__.startswith("transformers.") and type(model).__name__:
        case "BertForSequenceClassification":
            head = nn.Sequential(as_sequence, model.bert.pooler, model.classifier)
        case "RobertaForSequenceClassification" | "XLMRobertaForSequenceClassification":
            head = nn.Sequential(as_sequence, model.classifier)
        case "DistilBertForSequenceClassification":
            head = nn.Sequential(model.pre_classifier, nn.ReLU(), model.classifier)
        case _:
            return _WholeModel(model)
    return Transformer(model.base_model, head)


def load_foreign(
    name: str, settings: InputSettings = AS_PUBLISHED, *, trust_remote_code: bool = False
) -> NeuralClassifier:
    with _own_code_refused(name), loading(name):
        model, found = AutoModelForSequenceClassification.from_pretrained(
            name, dtype=torch.float32, output_loading_info=True, trust_remote_code=trust_remote_code
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=trust_remote_code)
    if found["missing_keys"]:
        raise AbsaError(
            f"'{name}' is not a trained classifier: it lacks {min(found['missing_keys'])}. "
            "Give a model that was fine-tuned for sequence classification."
        )
    config = model.config
    if config.num_labels < 2 or config.problem_type not in (None, "single_label_classification"):
        raise AbsaError(f"'{name}' does not choose one label among several, which is needed here.")
    # From a folder without its files, transformers makes a tokenizer of special tokens alone.
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(
        tokenizer.added_tokens_decoder
    ):
        raise AbsaError(
            f"'{name}' has no fast tokenizer. Save one beside the model with save_pretrained, "
            "or from Python give a function from texts to probabilities."
        )
    labels = [str(config.id2label[index]) for index in range(config.num_labels)]
    return NeuralClassifier(foreign_network(model, tokenizer), tokenizer, labels, settings)


@contextmanager
def _own_code_refused(name: str) -> Iterator[None]:
    try:
        yield
    except AbsaError as error:
        if "trust_remote_code" not in str(error.__cause__):
            raise
        raise AbsaError(
            f"'{name}' needs to run code of its own, which is not done unasked. If you have read "
            "and trust that code, give --trust-remote-code (trust_remote_code=True in Python)."
        ) from error
