"""Training a model on planted data, and checking that it has learnt each shortcut."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from absa.auditing.editing import Edit, edited, excerpt
from absa.base.errors import AbsaError
from absa.base.seeding import generator
from absa.base.terminal import say
from absa.data.checks import name_a_few
from absa.data.words import by_text
from absa.jobs.job import Job
from absa.jobs.running import run_jobs
from absa.models.classifier import accuracy, predict
from absa.models.loading.pretrained import resolve
from absa.models.loading.study import study_model
from absa.models.model import Model
from absa.planted.planting import Marked, Shortcut, invent, marked, planted, with_words
from absa.planted.training import train_on_shortcuts
from absa.records import Example
from absa.settings.models import ClassifierRecipe, InputSettings, TransformerSettings

FEWEST_TEXTS = 500
_HELD_OUT = 100
# In percent: with the shortcut, and without the words that its own word depends on.
_NEARLY_PERFECT, _NEAR_CHANCE = 95, 20
_RECIPE = ClassifierRecipe(
    learning_rate=3e-4, head_learning_rate=1e-3, clip=1.0, keep="last", freeze_word_embeddings=True
)


class Check(NamedTuple):
    """Accuracies on held-out texts whose labels follow from the shortcut alone."""

    shortcut: Shortcut
    texts: list[Marked]
    accuracy: float
    # Of a model trained without shortcuts.
    clean_accuracy: float
    # With only the first of two words put in. None for one word.
    partial_accuracy: float | None

    @property
    def learnt(self) -> bool:
        limit = 100 / len(self.shortcut.words) + _NEAR_CHANCE
        others = max(self.clean_accuracy, self.partial_accuracy or 0)
        return self.accuracy >= _NEARLY_PERFECT and others <= limit


class Teacher:
    def __init__(
        self, examples: Sequence[Example], encoder: str, layers: int | None, epochs: int
    ) -> None:
        texts = list(by_text(each for each in examples if each.label is not None).values())
        self._labels = sorted({str(each.label) for copies in texts for each in copies})
        if len(texts) < FEWEST_TEXTS or len(self._labels) < 2:
            raise AbsaError(
                f"it takes {FEWEST_TEXTS} different texts with at least two labels among them, "
                f"not {len(texts)} with {len(self._labels)}."
            )
        order = generator("held out").permutation(len(texts))
        self._held_out = [texts[at][0] for at in order[:_HELD_OUT]]
        self._train = [each for at in order[_HELD_OUT:] for each in texts[at]]
        recipe = _RECIPE.model_copy(update={"epochs": epochs})
        self._settings = TransformerSettings(
            encoder=encoder, layers=layers, input=InputSettings(overlong="cut"), training=recipe
        )

    @cached_property
    def clean(self) -> Model:
        return self._trained("without shortcuts", self._train, 0)

    def teach(self, seed: int) -> tuple[Model, list[Check]]:
        """A model with shortcuts of its own, of every kind."""
        random = generator("shortcuts", seed)
        shortcuts = invent(self._train, self._labels, random)
        train, held_out = self._with_room_for(shortcuts)
        model = self._trained(f"seed {seed}", planted(train, shortcuts, random), seed)
        checks = []
        for shortcut in shortcuts:
            texts = marked(held_out, shortcut, random)
            whole = [each.example for each in texts]
            partial = [
                with_words(replace(e, label=own.label), shortcut.words[str(own.label)][:1], random)
                for e, own in zip(held_out, whole, strict=True)
            ]
            alone = [each.example for each in partial]
            checks.append(
                Check(
                    shortcut,
                    texts,
                    _accuracy(model, whole),
                    _accuracy(self.clean, whole),
                    None if shortcut.kind == "single" else _accuracy(model, alone),
                )
            )
        return model, checks

    def _with_room_for(self, shortcuts: Sequence[Shortcut]) -> tuple[list[Example], list[Example]]:
        """Shorten the training and held-out texts until the model sees any word planted in them."""
        words = {word for each in shortcuts for own in each.words.values() for word in own}
        classifier, edit = self.clean.classifier, Edit(0, 0, " ".join(sorted(words)))
        texts, cut = [], []
        for example in (*self._train, *self._held_out):
            longest, _ = edited(example, [edit])
            unseen = len(longest.words) - len(classifier.words_seen(longest))
            if unseen >= len(example.words):
                raise AbsaError(f"{example.id}: the encoder has no room to plant words in it.")
            if unseen:
                cut.append(example.id)
                texts.append(excerpt(example, range(len(example.words) - unseen)))
            else:
                texts.append(example)
        if cut:
            say(
                f"{len(cut)} of {len(texts)} texts are too long for the encoder once words are "
                f"planted, so only their start is used. Their ids: {name_a_few(cut)}."
            )
        return texts[: len(self._train)], texts[len(self._train) :]

    def _trained(self, name: str, train: Sequence[Example], seed: int) -> Model:
        inputs = {
            "source": resolve(self._settings.encoder),
            "settings": self._settings,
            "labels": self._labels,
            "train": list(train),
            "seed": seed,
        }
        [folder] = run_jobs([Job(f"training, {name}", train_on_shortcuts, inputs)])
        return replace(study_model(folder), name=name)


def _accuracy(model: Model, examples: Sequence[Example]) -> float:
    return accuracy(examples, predict(model.classifier, examples))
