"""Whether a model takes an aspect, and which aspects and texts it can answer for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from absa.base.errors import AbsaError
from absa.base.folders import REVIEWS
from absa.data.words import is_latin
from absa.records import Example

AspectUse = Literal[
    "optional",  # it takes what it is given, or the caller has chosen to send none
    "unknown",  # it comes from elsewhere, and nobody has said
    "pair",  # the caller has chosen a sentence pair
    "required",  # its prompt has one, or every example that it was trained on had
    "expected",  # it has a question, and no record of what it was trained on
    "no parameter",
    "no question",
    "no field",
    "text only",
]
_GIVE_ASPECT = (
    "Give each text one in its file's `aspect` column. To explain, evaluate or audit, you can "
    "also give one for all with --aspect (`aspect` in Python)."
)
_NOTES: dict[AspectUse, str] = {
    "no parameter": "The function is not told the aspects: it has no parameter called `aspects`.",
    "no question": "The model is not told the aspects: it has no question to put them in.",
    "no field": "The model is not told the aspects: its prompt has no {aspect}.",
    "text only": "The model is not told the aspects: it takes the text alone.",
}


@dataclass(frozen=True)
class Categories:
    """The aspects that a model was trained on, where they come from a list and not the text."""

    names: tuple[str, ...]
    # Whether the model's tokenizer tells FOOD from food.
    cased: bool

    @cached_property
    def _parts(self) -> set[tuple[int, str]]:
        return {part for name in self.names for part in self._split(name)}

    def _split(self, aspect: str) -> list[tuple[int, str]]:
        """Return an aspect's entity and attribute, which is "" if it has none."""
        entity, _, attribute = (aspect if self.cased else aspect.lower()).partition("#")
        return [(0, entity.strip()), (1, attribute.strip())]

    def check(self, model: str, examples: Sequence[Example]) -> None:
        """Refuse an aspect unless its entity and its attribute each occurred in training."""
        for example in examples:
            if example.aspect and not self._parts.issuperset(self._split(example.aspect)):
                raise AbsaError(
                    f"{example.id}: '{model}' does not know the aspect '{example.aspect}'. It was "
                    f"trained on {', '.join(self.names)}. For any aspect in plain words, use the "
                    f"model {REVIEWS}."
                )


def categories_of(train: Sequence[Example]) -> list[str]:
    """Return the training aspects if most are not words of their text, and else none."""
    asked = [example for example in train if example.aspect]
    named = sum(bool(example.mention) for example in asked)
    return sorted({example.aspect or "" for example in asked}) if 2 * named < len(asked) else []


def check_english(name: str, examples: Sequence[Example]) -> list[str]:
    """Refuse texts that are all in another script, or else return a note on any that are."""
    others = [example.id for example in examples if not is_latin(example.text)]
    problem = f"'{name}' knows only English, and {len(others)} of the {len(examples)} texts are not"
    if others and len(others) == len(examples):
        raise AbsaError(f"{problem} in Latin letters. Give a model for their language.")
    return [f"{problem} in Latin letters, such as {others[0]}."] if others else []


def prompt_aspects(fields: Sequence[str]) -> AspectUse:
    return "required" if {"aspect", "entity", "attribute"} & set(fields) else "no field"


def check_aspects(use: AspectUse, name: str, examples: Sequence[Example]) -> list[str]:
    """Refuse examples whose aspects do not suit a model, or else return notes on them."""
    without = [example.id for example in examples if example.aspect is None]
    if use == "unknown" and len(without) < len(examples):
        raise AbsaError(
            f"the examples have aspects, and it is not known whether '{name}' takes one. Give "
            "--question '{aspect}' to send it as the second of a sentence pair, or --question '' "
            "to send the text alone (`question` of absa.load)."
        )
    if use == "required" and without:
        raise AbsaError(
            f"{_texts(len(without))} no aspect, such as {without[0]}, but '{name}' needs one. "
            f"{_GIVE_ASPECT}"
        )
    if use == "expected" and without:
        return [f"{_texts(len(without))} no aspect, but the model expects one. {_GIVE_ASPECT}"]
    if use == "pair" and without:
        return [f"{_texts(len(without))} no aspect, and so no question is asked."]
    return [_NOTES[use]] if use in _NOTES and len(without) < len(examples) else []


def _texts(count: int) -> str:
    return "1 text has" if count == 1 else f"{count} texts have"
