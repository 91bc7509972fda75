"""Settings of classifiers and of their training."""

from string import Formatter
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from absa.base.errors import suggest
from absa.base.folders import SMALL_ENCODER
from absa.settings.data import Label
from absa.settings.section import Count, Positive, Section, Share, kind_or, merged

Removal = Literal["mask", "delete"]
Overlong = Literal["refuse", "cut"]
QUESTION_FIELDS = ("aspect", "entity", "attribute", "domain")
# The poolings that need the aspect's tokens marked.
MARKING = ("aspect", "attention")
_ADAPTER_RATE = 6e-4


def question_fields(template: str, *others: str) -> list[str]:
    """The names in a question's braces; a prompt has `others` too. ValueError if one is unknown."""
    known, what = (*others, *QUESTION_FIELDS), "prompt" if others else "question"
    try:
        fields = [field[1:] for field in Formatter().parse(template) if field[1] is not None]
    except ValueError:
        raise ValueError(f"the {what} has a brace that is not one of a pair.") from None
    for name, form, _ in fields:
        if name not in known:
            raise ValueError(f"the {what} cannot use {{{name}}}. {suggest(str(name), known)}")
        if form:
            raise ValueError(f"the {what} cannot use {{{name}:{form}}}. Write {{{name}}}.")
    return [str(name) for name, _, _ in fields]


def _valid_question(template: str) -> str:
    question_fields(template)
    return template


class Adapter(Section):
    """A low-rank update (LoRA) of each linear layer of the encoder, which itself stays fixed."""

    rank: Count = 8
    # PEFT's lora_alpha over the rank.
    scale: Positive = 2.0


class Recipe(Section):
    # None trains the whole encoder.
    adapter: Adapter | None = None
    epochs: Count = 3
    batch_size: Count = 32
    learning_rate: Positive = 1e-4
    head_learning_rate: Positive | None = None
    weight_decay: Annotated[float, Field(ge=0)] = 0.0
    head_weight_decay: Annotated[float, Field(ge=0)] | None = None
    warmup: Share = 0.1
    schedule: Literal["linear", "constant"] = "linear"
    clip: Positive | None = None
    patience: Count | None = None
    keep: Literal["best", "last"] = "best"
    freeze_word_embeddings: bool = False
    # bfloat16 products where the device has them; None means on a GPU only, so that CPUs with
    # and without them train alike. Queries are always in float32.
    mixed_precision: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _an_adapters_rate(cls, given: Any) -> Any:
        has_adapter = isinstance(given, dict) and given.get("adapter") is not None
        return {"learning_rate": _ADAPTER_RATE} | given if has_adapter else given


class ClassifierRecipe(Recipe):
    """A recipe with two more settings, which keep a classifier from ignoring the aspect."""

    # The share of the items that get a short sentence about another aspect put beside them.
    join: Annotated[float, Field(ge=0, le=1)] = 0.0
    # A label's loss is weighted by its count to the power of minus this.
    weigh: Annotated[float, Field(ge=0, le=1)] = 0.0


class Head(Section):
    """Dropout, then for each hidden size a linear layer, tanh and dropout, then the output."""

    # Which states it reads: the first token's, the mean over all tokens or over the aspect's, or
    # those that the aspect attends to.
    pooling: Literal["first", "mean", "aspect", "attention"] = "first"
    hidden: list[Count] = []
    dropout: list[Share] = [0.1]

    @model_validator(mode="after")
    def _one_dropout_a_layer(self) -> Self:
        if len(self.dropout) != len(self.hidden) + 1:
            raise ValueError(
                f"dropout needs {len(self.hidden) + 1} rates, one more than the hidden layers"
            )
        return self


class InputSettings(Section):
    """How an example becomes tokens. Stored with a model, which must always be asked alike."""

    question: Annotated[str, AfterValidator(_valid_question)] | None = "{aspect}"
    question_first: bool = True
    segment_ids: bool = True
    pre_split: bool = True
    max_tokens: Annotated[int, Field(ge=8)] | None = None
    overlong: Overlong = "refuse"


class TransformerSettings(Section):
    kind: Literal["transformer"] = "transformer"
    # A folder, a name on the hub, or NAME@REVISION.
    encoder: str
    layers: Count | None = None
    input: InputSettings = InputSettings()
    head: Head = Head()
    training: ClassifierRecipe = ClassifierRecipe()

    @model_validator(mode="after")
    def _can_mark_the_aspect(self) -> Self:
        if self.head.pooling in MARKING and not self.input.segment_ids:
            raise ValueError(
                f"`head.pooling: {self.head.pooling}` marks the aspect by input.segment_ids"
            )
        return self

    @model_validator(mode="before")
    @classmethod
    def _pinned(cls, given: Any) -> Any:
        """`revision` becomes part of `encoder`, so that no reader of the name can miss it."""
        if not (isinstance(given, dict) and "revision" in given and "encoder" in given):
            return given
        others = dict(given)
        revision = others.pop("revision")
        if revision is None:
            return others
        if not (isinstance(revision, str) and revision):
            raise ValueError(f"revision is a commit, a tag or a branch in quotes, not {revision!r}")
        if "@" in str(given["encoder"]):
            raise ValueError("give the revision once: after the encoder's @, or as `revision`")
        return others | {"encoder": f"{given['encoder']}@{revision}"}


class EvaluatorModel(TransformerSettings):
    """The evaluator outside a study. What is given goes over these defaults."""

    @model_validator(mode="before")
    @classmethod
    def _over_the_defaults(cls, given: Any) -> Any:
        recipe = {"adapter": {}, "batch_size": 16, "head_learning_rate": 1e-3, "clip": 1.0}
        defaults = {
            "encoder": SMALL_ENCODER,
            "input": {"overlong": "cut"},
            "head": {"pooling": "mean"},
            "training": recipe,
        }
        return merged(defaults, given) if isinstance(given, dict) else given


class LstmShape(Section):
    embedding_size: Count = 128
    hidden_size: Count = 196
    head: Head = Head(hidden=[96], dropout=[0.0, 0.0])


class LstmSettings(LstmShape):
    kind: Literal["lstm"]
    input: InputSettings = InputSettings()
    training: ClassifierRecipe = ClassifierRecipe()

    @model_validator(mode="after")
    def _reads_words(self) -> Self:
        if not self.input.pre_split or self.head.pooling != "first":
            raise ValueError(
                "an LSTM reads whole words and pools by attention. "
                "Leave out input.pre_split and head.pooling"
            )
        if self.training.adapter:
            raise ValueError("an LSTM has no pretrained weights to adapt. Leave out the adapter")
        return self


class TrainedSettings(Section):
    """A model that is explained as it is. The other keys are those of `absa.load`."""

    kind: Literal["trained"]
    # A folder, a name on the hub, or NAME@REVISION.
    model: str
    tokenizer: str | None = None
    labels: list[Label] | None = None
    question: str | None = None
    question_first: bool | None = None
    prompt: str | None = None
    chat_template: bool | None = None
    multi_label: bool | None = None
    score_range: list[float] | None = None


TrainableSettings = TransformerSettings | LstmSettings
ClassifierSettings = Annotated[
    Annotated[TransformerSettings, Tag("transformer")]
    | Annotated[LstmSettings, Tag("lstm")]
    | Annotated[TrainedSettings, Tag("trained")],
    Discriminator(kind_or("transformer")),
]
