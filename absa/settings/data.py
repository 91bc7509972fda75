"""Settings of the `data` section."""

from pathlib import PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from absa.settings.section import Count, Distinct, Name, Section

PUBLIC = "public:"
TRAIN = "train"
TEST = "test"
# The training examples that selectors learn from.
FITTING = "fitting"
# A classifier's accuracy on its training set is measured on at most so many items.
TRAINING_SAMPLE = 1000


def _tracked(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise ValueError(
            f"'{name}' is outside data/corpus, where DVC would not see it change. "
            "Copy it there and give its name"
        )
    return name


# A file under data/corpus, or `public:` and the name of a pinned download.
FileName = Annotated[str, Field(min_length=1), AfterValidator(_tracked)]
# YAML reads the 0 of `labels: [0, 1]` as a number, and the 6 of `columns: {text: 6}`.
Label = Annotated[str, BeforeValidator(lambda given: str(given) if type(given) is int else given)]


class Source(Section):
    file: FileName
    # Checked when the file is read, against the table of readers.
    format: str | None = None
    encoding: str | None = None
    domain: str | None = None
    # For the examples that name none.
    aspect: str | None = None
    aspects: Literal["all", "terms", "categories"] = "all"
    sheet: str | None = None
    columns: dict[str, Label] = {}
    label_map: dict[Label, Label] = {}
    rationales: list[FileName] = []
    # Keeps of each text only the passage that holds the opinion.
    passages: bool = False


class Dataset(Section):
    sources: Annotated[list[Source], Field(min_length=1)]
    limit: Count | None = None
    balanced: bool = False


class DataSettings(Section):
    language: Literal["en", "zh"] = "en"
    labels: Annotated[list[Label], Field(min_length=2), Distinct]
    skip_labels: list[Label] = []
    # Only a study that trains nothing can do without.
    train: Dataset | None = None
    evaluation: Annotated[dict[Name, Dataset], Field(min_length=1)]
    dev_share: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    fitting_limit: Count = 1000
    require_rationales: bool = False
    overlap: Literal["remove", "keep"] = "remove"
    # No sentence of these is trained on, though nothing is evaluated on them.
    held_out: Dataset | None = None
    function_word_treebanks: list[FileName] = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if taken := {TRAIN, FITTING} & set(self.evaluation):
            raise ValueError(f"an evaluation set cannot be called '{min(taken)}'")
        if both := set(self.labels) & set(self.skip_labels):
            raise ValueError(f"'{min(both)}' is in both labels and skip_labels")
        return self
