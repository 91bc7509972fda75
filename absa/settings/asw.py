"""Settings of the `asw` section."""

from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from absa.base.errors import suggest
from absa.settings.data import Dataset, FileName
from absa.settings.models import Overlong, Recipe
from absa.settings.section import Count, Name, Section, kind_or


class TaggerSettings(Section):
    kind: Literal["tagger"] = "tagger"
    encoder: str
    layers: Count | None = None
    overlong: Overlong = "refuse"
    # Without it the tagger learns from the study's own training set, and is cross-fitted.
    train: Dataset | None = None
    folds: Annotated[int, Field(ge=2)] = 5
    seed: Annotated[int, Field(ge=0)] = 0
    training: Recipe = Recipe()


class DependencySettings(Section):
    kind: Literal["dependency"]
    parser: Literal["pretrained", "trained", "supplied"] = "pretrained"
    conllu: list[FileName] = []


class SpanAsteSettings(Section):
    kind: Literal["span-aste"]
    encoder: str
    train: Dataset
    dev: Dataset
    training: Recipe = Recipe()


ExtractorSettings = Annotated[
    Annotated[TaggerSettings, Tag("tagger")]
    | Annotated[DependencySettings, Tag("dependency")]
    | Annotated[SpanAsteSettings, Tag("span-aste")],
    Discriminator(kind_or("tagger")),
]


class Aggregation(Section):
    step: Annotated[float, Field(ge=0)] = 0.001
    order: Literal["aspect-first", "opinion-first"] = "aspect-first"
    sign: Literal["signed", "absolute"] = "signed"


class AswSettings(Section):
    extractors: dict[Name, ExtractorSettings] = {}
    default: Name | None = None
    aggregation: Aggregation = Aggregation()

    @model_validator(mode="after")
    def _default_exists(self) -> Self:
        if self.default is not None:
            self.extractor_name(self.default)
        return self

    def extractor_name(self, asked: str) -> str:
        """The extractor behind `+asw.NAME`, or behind a bare `+asw` if `asked` is empty."""
        if asked:
            if asked not in self.extractors:
                raise ValueError(f"no extractor '{asked}'. {suggest(asked, self.extractors)}")
            return asked
        if self.default is not None:
            return self.default
        if len(self.extractors) != 1:
            raise ValueError("'+asw' needs exactly one entry in asw.extractors, or asw.default")
        return next(iter(self.extractors))

    def supervised(self, asked: str) -> bool:
        """Whether the extractor learns from the human rationales of the study itself."""
        extractor = self.extractors[self.extractor_name(asked)]
        return isinstance(extractor, TaggerSettings) and extractor.train is None
