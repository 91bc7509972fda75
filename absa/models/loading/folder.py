"""A trained classifier on disk. A transformer's head lies beside its encoder's files."""

from pathlib import Path
from typing import Any, get_args

import torch
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import PreTrainedTokenizerFast

from absa.base.errors import AbsaError
from absa.base.storage import read_json, write_json
from absa.models.aspects import AspectUse, Categories
from absa.models.fingerprint import Digest
from absa.models.labels import output_names
from absa.models.loading.encoder import save_encoder, saved_encoder
from absa.models.loading.options import LoadOptions
from absa.models.loading.pretrained import loading
from absa.models.model import Model
from absa.models.networks.internals import quiet
from absa.models.networks.lstm import Lstm
from absa.models.networks.network import Network, build_head
from absa.models.networks.transformer import Transformer
from absa.models.neural import NeuralClassifier, Outputs
from absa.settings.models import Head, InputSettings, LstmShape, Removal, TrainableSettings

DESCRIPTION = "absa.json"
_HEAD = "head.safetensors"
_LSTM = "lstm.safetensors"


def save_network(network: Network, tokenizer: Any, folder: Path) -> None:
    if isinstance(network, Transformer):
        save_encoder(network.encoder, tokenizer, folder)
    else:
        with quiet():
            tokenizer.save_pretrained(folder)
        _save_weights(network.encoder, folder / _LSTM)
    _save_weights(network.head, folder / _HEAD)


def load_transformer(folder: Path, shape: Head, outputs: int) -> tuple[Any, nn.Module, Any]:
    """Return the encoder, the head and the tokenizer that `save_network` wrote."""
    encoder, tokenizer = saved_encoder(folder)
    with loading(folder):
        head = build_head(shape, encoder.config.hidden_size, outputs)
        head.load_state_dict(load_file(folder / _HEAD))
    return encoder, head, tokenizer


def save_classifier(
    classifier: NeuralClassifier, settings: TrainableSettings, folder: Path
) -> None:
    save_network(classifier.network, classifier.tokenizer, folder)
    description = {
        "labels": classifier.labels,
        **settings.model_dump(include={"kind", *LstmShape.model_fields}),
        "input": classifier.example_tokenizer.settings.model_dump(),
        "needs_aspect": classifier.needs_aspect,
        "categories": classifier.categories,
    }
    write_json(folder / DESCRIPTION, description)


def read_description(folder: Path) -> dict[str, Any]:
    """Read a model's absa.json, and fill in the keys that older releases did not write."""
    source, place = folder / DESCRIPTION, folder.resolve()
    description = read_json(source)
    removal = description.get("removal")
    # An older model lies in out/models/NAME/SEED, and follows its study's settings.
    if removal is None and place.parts[-4:-2] == ("out", "models"):
        source = place.parents[3] / "params.yaml"
        try:
            params = YAML(typ="safe", pure=True).load(source) if source.exists() else {}
            removal = (params.get("saliency") or {}).get("removal")
        except (YAMLError, AttributeError) as error:
            raise AbsaError(f"{source} is not a valid file of settings. Correct it.") from error
    if removal not in (None, *get_args(Removal)):
        raise AbsaError(f"{source}: removal is 'mask' or 'delete', not {removal!r}.")
    return {"needs_aspect": None, "categories": [], **description, "removal": removal or "mask"}


def load_model(folder: Path, options: LoadOptions, removal: Removal) -> Model:
    """Load a classifier that was trained here, with the caller's labels and question."""
    stored = load_classifier(folder)
    names = output_names(stored.labels, options.labels, str(folder))
    inputs = options.inputs(stored.example_tokenizer.settings)
    outputs = Outputs(names, options.labels)
    classifier = NeuralClassifier(stored.network, stored.tokenizer, outputs, inputs)
    uses: dict[bool | None, AspectUse] = {True: "required", False: "optional", None: "expected"}
    categories = None
    if stored.categories and inputs.question is not None:
        cased = stored.tokenizer.tokenize("A") != stored.tokenizer.tokenize("a")
        categories = Categories(stored.categories, cased)
    return Model(
        str(folder),
        classifier,
        classifier.example_tokenizer.can_mask,
        removal,
        "no question" if inputs.question is None else uses[stored.needs_aspect],
        {"source": str(folder), "outputs": list(names), "input": inputs.model_dump()},
        Digest(classifier.network, classifier.example_tokenizer),
        categories=categories,
    )


@torch.inference_mode(False)
def load_classifier(folder: Path) -> NeuralClassifier:
    description = read_description(folder)
    try:
        labels, inputs = description["labels"], InputSettings(**description["input"])
        shape: LstmShape | Head
        if description["kind"] == "lstm":
            shape = LstmShape(**{key: description[key] for key in LstmShape.model_fields})
        else:
            shape = Head(**description["head"])
    except (KeyError, TypeError, ValueError) as error:
        raise AbsaError(
            f"{folder / DESCRIPTION} does not describe a model. Restore it with `dvc checkout`."
        ) from error
    network: Network
    if isinstance(shape, LstmShape):
        with loading(folder):
            tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)
            network = Lstm(shape, len(tokenizer), len(labels))
            network.encoder.load_state_dict(load_file(folder / _LSTM))
            network.head.load_state_dict(load_file(folder / _HEAD))
    else:
        encoder, head, tokenizer = load_transformer(folder, shape, len(labels))
        network = Transformer(encoder, head, shape.pooling)
    asked = {key: description[key] for key in ("needs_aspect", "categories")}
    return NeuralClassifier(network, tokenizer, labels, inputs, **asked)


def _save_weights(module: nn.Module, path: Path) -> None:
    save_file({name: weight.cpu().clone() for name, weight in module.state_dict().items()}, path)
