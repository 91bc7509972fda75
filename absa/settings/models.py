"""Settings of classifiers and of their training."""

from string import Formatter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from absa.base.errors import suggest
from absa.settings.section import Count, Positive, Section, Share, kind_or

Removal = Literal["mask", "delete"]
Overlong = Literal["refuse", "cut"]
QUESTION_FIELDS = ("aspect", "entity", "attribute", "domain")


def question_fields(template: str) -> list[str]:
    """The names in a question's braces. ValueError if one is unknown."""
    names = [name for _, name, _, _ in Formatter().parse(template) if name is not None]
    for name in names:
        if name not in QUESTION_FIELDS:
            raise ValueError(
                f"the question cannot use {{{name}}}. {suggest(name, QUESTION_FIELDS)}"
            )
    return names


def _valid_question(template: str) -> str:
    question_fields(template)
    return template


class Recipe(Section):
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
    # bfloat16 products, on a GPU that has them. Queries are always in float32.
    mixed_precision: bool = True


class Head(Section):
    """Dropout, then for each hidden size a linear layer, tanh and dropout, then the output."""

    # Which states it reads: the first token's, or the mean over all tokens.
    pooling: Literal["first", "mean"] = "first"
    hidden: list[Count] = []
    dropout: list[Share] = [0.1]

    @model_validator(mode="after")
    def _one_dropout_a_layer(self) -> Self:
        if len(self.dropout) != len(self.hidden) + 1:
            raise ValueError(f"dropout needs {len(self.hidden) + 1} rates, one more than hidden")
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
    encoder: str
    # A commit, tag or branch on the hub.
    revision: Annotated[str, Field(min_length=1)] | None = None
    layers: Count | None = None
    input: InputSettings = InputSettings()
    head: Head = Head()
    training: Recipe = Recipe()

    @model_validator(mode="after")
    def _one_revision(self) -> Self:
        if self.revision is not None and "@" in self.encoder:
            raise ValueError("give the revision once: after the encoder's @, or as `revision`")
        return self

    @property
    def pinned_encoder(self) -> str:
        """The encoder as `resolve` takes it."""
        return self.encoder if self.revision is None else f"{self.encoder}@{self.revision}"


class LstmShape(Section):
    embedding_size: Count = 128
    hidden_size: Count = 196
    head: Head = Head(hidden=[96], dropout=[0.0, 0.0])


class LstmSettings(LstmShape):
    kind: Literal["lstm"]
    input: InputSettings = InputSettings()
    training: Recipe = Recipe()

    @model_validator(mode="after")
    def _reads_words(self) -> Self:
        if not self.input.pre_split or self.head.pooling != "first":
            raise ValueError(
                "an LSTM reads whole words and pools by attention. "
                "Leave out input.pre_split and head.pooling"
            )
        return self


ClassifierSettings = Annotated[
    Annotated[TransformerSettings, Tag("transformer")] | Annotated[LstmSettings, Tag("lstm")],
    Discriminator(kind_or("transformer")),
]
