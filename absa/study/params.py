"""This is the schema of params.yaml, which describes a study."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from absa.base.errors import suggest
from absa.evaluation.case import RboSettings
from absa.evaluation.measures.table import DEFAULT_MEASURES, known_measure
from absa.rationales.selector import SelectorSettings
from absa.saliency.methods import METHODS, SaliencySettings, known_method
from absa.settings.asw import MULTILINGUAL_MATCHER, AswSettings
from absa.settings.audit import AuditSettings
from absa.settings.data import TEST, DataSettings
from absa.settings.models import ClassifierSettings
from absa.settings.names import CONTROL, Condition, parse_condition, parse_method
from absa.settings.rationale import Length, RationaleSettings
from absa.settings.section import Count, Distinct, Name, Section, Seeds, validated_file


def _known_condition(name: str) -> str:
    known_method(parse_condition(name).method or CONTROL)
    return name


KnownMethod = Annotated[str, AfterValidator(known_method)]
MeasureName = Annotated[str, AfterValidator(known_measure)]
ConditionName = Annotated[str, AfterValidator(_known_condition)]
# No hyphen, because it ends a condition's name, as in keep-lime-adaptive.
SelectorName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]


class RetrainBlock(Section):
    classifier: Name
    conditions: Annotated[list[ConditionName], Field(min_length=1), Distinct]
    # The default is the study's seeds.
    seeds: Seeds | None = None
    keep_weights: bool = False
    # Every seed retrains on the rationales of the study's first seed.
    reuse_rationales: bool = False
    # Also test on the training items, which are dealt into this many folds.
    folds: Annotated[int, Field(ge=2)] | None = None

    @model_validator(mode="after")
    def _can_be_cross_validated(self) -> Self:
        for name in self.conditions if self.folds else ():
            if parse_condition(name).needs_scores or name.startswith("recursive-"):
                raise ValueError(
                    f"'{name}' cannot have folds: its words are chosen by a model that has learnt "
                    "the training items' labels. Put it in a block without folds"
                )
        return self


class EvaluatorSettings(Section):
    # It is trained like this classifier, and scores its rationales. The default is the first.
    classifier: Name | None = None
    # The default is rationale.length.
    lengths: Annotated[list[Length], Distinct] = Field(default=[])
    epochs: Count | None = None


class EvaluateSettings(Section):
    metrics: Annotated[list[MeasureName], Distinct] = Field(
        default=["agreement", *DEFAULT_MEASURES]
    )
    headline: KnownMethod | None = None
    top_words: Count = 10
    rbo: RboSettings = RboSettings()
    # None leaves it out.
    evaluator: EvaluatorSettings | None = None


class ReportSettings(Section):
    note: str = ""
    cloud_words: Count = 60
    # None leaves it out.
    audit: AuditSettings | None = AuditSettings()


class Params(Section):
    """These are a study's settings. Every section is required, because dvc.yaml names each."""

    code: str
    seeds: Seeds
    data: DataSettings
    classifiers: Annotated[dict[Name, ClassifierSettings], Field(min_length=1)]
    methods: Annotated[list[KnownMethod], Field(min_length=1), Distinct]
    saliency: SaliencySettings
    rationale: RationaleSettings
    asw: AswSettings
    selectors: dict[SelectorName, SelectorSettings]
    retrain: list[RetrainBlock]
    evaluate: EvaluateSettings
    report: ReportSettings

    def conditions(self) -> Iterator[Condition]:
        return (parse_condition(name) for block in self.retrain for name in block.conditions)

    def all_methods(self) -> list[str]:
        """Return the methods that are evaluated, and then those that only a condition uses."""
        used = [condition.method for condition in self.conditions() if condition.method]
        return list(dict.fromkeys([*self.methods, *used]))

    @field_validator("asw")
    @classmethod
    def _defaults_from_other_sections(cls, asw: AswSettings, info: ValidationInfo) -> AswSettings:
        if not {"data", "rationale"} <= info.data.keys():
            return asw
        changed: dict[str, object] = {
            "aggregation": asw.aggregation.beside(info.data["rationale"].sign)
        }
        if info.data["data"].language != "en" and "matcher" not in asw.model_fields_set:
            changed["matcher"] = MULTILINGUAL_MATCHER
        return asw.model_copy(update=changed)

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for name in self.all_methods():
            extractor = parse_method(name).extractor
            if extractor is not None:
                self.asw.extractor_name(extractor)
        for condition in self.conditions():
            if condition.selector and condition.selector not in self.selectors:
                raise ValueError(
                    f"'{condition.name}' ends in neither a percentage nor a name from selectors"
                )
        if self.report.audit and self.report.audit.method not in (None, *METHODS):
            hint = suggest(str(self.report.audit.method), METHODS)
            raise ValueError(f"report.audit.method: unknown method. {hint}")
        headline = self.evaluate.headline
        if headline is not None and headline not in self.methods:
            raise ValueError(f"evaluate.headline: '{headline}' is not listed under methods")
        return self

    @model_validator(mode="after")
    def _selectors_have_a_baseline(self) -> Self:
        if self.selectors and not any(each.kind == "fixed" for each in self.selectors.values()):
            raise ValueError(
                "selectors are compared with a fixed length. Add one, such as "
                "`fixed: {kind: fixed, value: 25}`"
            )
        return self

    @model_validator(mode="after")
    def _has_data_to_learn_from(self) -> Self:
        learners = [name for name, each in self.classifiers.items() if each.kind != "trained"]
        learners += [name for name in self.asw.extractors if self.asw.supervised(name)]
        learners += [name for name, each in self.selectors.items() if each.supervised]
        if learners and self.data.train is None:
            raise ValueError(f"data.train is missing, and '{learners[0]}' learns from it")
        return self

    @model_validator(mode="after")
    def _retraining_is_possible(self) -> Self:
        if self.retrain and TEST not in self.data.evaluation:
            raise ValueError(f"retraining is scored on data.evaluation.{TEST}, which is missing")
        for number, block in enumerate(self.retrain):
            if block.classifier not in self.classifiers:
                hint = suggest(block.classifier, self.classifiers)
                raise ValueError(f"retrain.{number}: no classifier '{block.classifier}'. {hint}")
            if self.classifiers[block.classifier].kind == "trained":
                raise ValueError(
                    f"retrain.{number}: '{block.classifier}' is trained already, and has no "
                    "training settings to retrain it with. Add a classifier with an encoder"
                )
            unexplained = sorted(set(block.seeds or ()) - set(self.seeds))
            for name in block.conditions:
                if (
                    unexplained
                    and not block.reuse_rationales
                    and parse_condition(name).needs_scores
                ):
                    raise ValueError(
                        f"retrain.{number}: '{name}' needs the explanations of seed "
                        f"{unexplained[0]}. Add it to the top-level seeds, or retrain on the first "
                        "seed's rationales with `reuse_rationales: true`"
                    )
        return self

    @model_validator(mode="after")
    def _blocks_agree_on_rationales(self) -> Self:
        reused: dict[tuple[str, str], bool] = {}
        for number, block in enumerate(self.retrain):
            for name in (name for name in block.conditions if parse_condition(name).needs_scores):
                earlier = reused.setdefault((block.classifier, name), block.reuse_rationales)
                if earlier != block.reuse_rationales:
                    raise ValueError(
                        f"retrain.{number}: an earlier block has '{name}' too. Give both the same "
                        "reuse_rationales"
                    )
        return self

    @model_validator(mode="after")
    def _blocks_agree_on_folds(self) -> Self:
        if len({block.folds for block in self.retrain if block.folds}) > 1:
            raise ValueError("retrain: conditions are compared, so give each block the same folds")
        return self

    @model_validator(mode="after")
    def _an_evaluator_is_possible(self) -> Self:
        if self.evaluate.evaluator is None:
            return self
        name = self.evaluate.evaluator.classifier or next(iter(self.classifiers))
        if TEST not in self.data.evaluation:
            raise ValueError(f"the evaluator is scored on data.evaluation.{TEST}, which is missing")
        if name not in self.classifiers:
            hint = suggest(name, self.classifiers)
            raise ValueError(f"evaluate.evaluator: no classifier '{name}'. {hint}")
        if self.classifiers[name].kind == "trained":
            raise ValueError(
                f"evaluate.evaluator: '{name}' is trained already, and has no training settings. "
                "For such a model, run `absa evaluate --train FILE`"
            )
        return self


def load_params(path: Path) -> Params:
    return validated_file(Params, path)
