"""Hugging Face sequence classifiers that were trained elsewhere."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from absa.base.errors import AbsaError
from absa.models.batching import Batch
from absa.models.network import Network
from absa.models.pretrained import check_encoder, loading
from absa.models.transformer import TransformerClassifier
from absa.settings.models import InputSettings


class _WholeModel(Network):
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


def foreign_network(model: Any) -> Network:
    """The known heads read the first position only, which lets the fast path serve them."""
    as_sequence = nn.Unflatten(1, (1, -1))
    match type(model).__name__:
        case "BertForSequenceClassification":
            head = nn.Sequential(as_sequence, model.bert.pooler, model.classifier)
        case "RobertaForSequenceClassification" | "XLMRobertaForSequenceClassification":
            head = nn.Sequential(as_sequence, model.classifier)
        case "DistilBertForSequenceClassification":
            head = nn.Sequential(model.pre_classifier, nn.ReLU(), model.classifier)
        case _:
            return _WholeModel(model)
    return Network(model.base_model, head)


def load_foreign(name: str, settings: InputSettings | None = None) -> TransformerClassifier:
    """By default the text is tokenised as written, as the model's own users would do it."""
    with loading(name):
        model, found = AutoModelForSequenceClassification.from_pretrained(
            name, dtype=torch.float32, output_loading_info=True, trust_remote_code=False
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if found["missing_keys"]:
        raise AbsaError(
            f"'{name}' is not a trained classifier: it lacks {min(found['missing_keys'])}. "
            "Give a model that was fine-tuned for sequence classification."
        )
    config = model.config
    if config.num_labels < 2 or config.problem_type not in (None, "single_label_classification"):
        raise AbsaError(f"'{name}' does not choose one label among several, which is needed here.")
    check_encoder(name, model.base_model, tokenizer)
    labels = [config.id2label[index] for index in range(config.num_labels)]
    settings = settings or InputSettings(pre_split=False)
    return TransformerClassifier(foreign_network(model), tokenizer, labels, settings)
