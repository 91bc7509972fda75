"""A trained classifier on disk: a Hugging Face folder, with the head and its settings beside."""

from pathlib import Path

from safetensors.torch import load_file, save_file

from absa.base.storage import read_json, write_json
from absa.models.network import Network, build_head
from absa.models.pretrained import Pretrained, load_encoder, quiet
from absa.models.transformer import TransformerClassifier
from absa.settings.models import Head, InputSettings

DESCRIPTION = "absa.json"
_HEAD = "head.safetensors"


def save_classifier(classifier: TransformerClassifier, head: Head, folder: Path) -> None:
    with quiet():
        classifier.network.encoder.save_pretrained(folder)
        classifier.tokenizer.save_pretrained(folder)
    save_file(classifier.network.head.state_dict(), folder / _HEAD)
    description = {
        "kind": "transformer",
        "labels": classifier.labels,
        "input": classifier.encoder.settings.model_dump(),
        "head": head.model_dump(),
    }
    write_json(folder / DESCRIPTION, description)


def load_classifier(folder: Path) -> TransformerClassifier:
    description = read_json(folder / DESCRIPTION)
    labels = description["labels"]
    encoder, tokenizer = load_encoder(Pretrained(str(folder), {}))
    shape = Head(**description["head"])
    head = build_head(shape, encoder.config.hidden_size, len(labels))
    head.load_state_dict(load_file(folder / _HEAD))
    settings = InputSettings(**description["input"])
    return TransformerClassifier(Network(encoder, head, shape.pooling), tokenizer, labels, settings)
