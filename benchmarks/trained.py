"""The small models that benchmarks train for themselves, once, and keep in the cache."""

from collections.abc import Sequence

import absa
from absa.base.folders import SMALL_ENCODER, cache_folder
from absa.data.downloads import public_file
from absa.models.loading.folder import DESCRIPTION, save_classifier
from absa.models.loading.pretrained import resolve
from absa.models.training.finetuning import finetune
from absa.records import Example
from absa.settings.models import ClassifierRecipe, TransformerSettings

_RECIPE = ClassifierRecipe(
    epochs=2, head_learning_rate=1e-3, clip=1.0, keep="last", freeze_word_embeddings=True
)


def minilm_on(file: str) -> absa.Model:
    """`file` is the name of a public training set."""
    return minilm_trained(file.replace("/", "-"), absa.read(public_file(file)))


def minilm_trained(name: str, train: Sequence[Example]) -> absa.Model:
    folder = cache_folder() / "benchmarks" / name
    if not (folder / DESCRIPTION).exists():
        labels = sorted({str(each.label) for each in train})
        settings = TransformerSettings(encoder=SMALL_ENCODER, training=_RECIPE)
        classifier, _ = finetune(resolve(SMALL_ENCODER), settings, labels, train, (), seed=11)
        save_classifier(classifier, settings, folder)
    return absa.load(folder)


def sst_minilm() -> absa.Model:
    return minilm_on("sst2/stsa.binary.train")
