"""The schema of params.yaml: one description for every study."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from absa.base.errors import suggest
from absa.settings.asw import AswSettings
from absa.settings.data import TEST, DataSettings
from absa.settings.models import ClassifierSettings
from absa.settings.names import Condition, parse_condition, parse_method
from absa.settings.rationale import RationaleSettings, SelectorName, SelectorSettings
from absa.settings.saliency import SaliencySettings
from absa.settings.section import Count, Distinct, Name, Section, Seeds


def _valid_method(name: str) -> str:
    parse_method(name)
    return name


def _valid_condition(name: str) -> str:
    parse_condition(name)
    return name


MethodName = Annotated[str, AfterValidator(_valid_method)]
ConditionName = Annotated[str, AfterValidator(_valid_condition)]
Metric = Literal["agreement", "token-f1", "map", "faithfulness", "rbo", "eraser"]


class RetrainBlock(Section):
    classifier: Name
    conditions: Annotated[list[ConditionName], Field(min_length=1), Distinct]
    # Without them, the study's.
    seeds: Seeds | None = None
    keep_weights: bool = False


class RboSettings(Section):
    form: Literal["average", "truncated", "extrapolated"] = "average"
    # The average overlap has no use for it.
    p: Annotated[float, Field(gt=0, lt=1)] = 0.9


class EvaluateSettings(Section):
    metrics: Annotated[list[Metric], Distinct] = ["agreement"]
    headline: MethodName | None = None
    top_words: Count = 10
    rbo: RboSettings = RboSettings()

    @property
    def ranked_metrics(self) -> list[Metric]:
        """Those of Li et al. and of ERASER, which share a table."""
        return [name for name in self.metrics if name != "agreement"]


class ReportSettings(Section):
    note: str = ""
    cloud_words: Count = 60


class Params(Section):
    """Every section is required, because dvc.yaml names each of them."""

    code: str
    seeds: Seeds
    data: DataSettings
    classifiers: Annotated[dict[Name, ClassifierSettings], Field(min_length=1)]
    methods: Annotated[list[MethodName], Field(min_length=1), Distinct]
    saliency: SaliencySettings
    asw: AswSettings
    rationale: RationaleSettings
    selectors: dict[SelectorName, SelectorSettings]
    retrain: list[RetrainBlock]
    evaluate: EvaluateSettings
    report: ReportSettings

    def conditions(self) -> Iterator[Condition]:
        return (parse_condition(name) for block in self.retrain for name in block.conditions)

    def all_methods(self) -> list[str]:
        """Those that are evaluated, and those that only a condition uses."""
        used = [condition.method for condition in self.conditions() if condition.method]
        return list(dict.fromkeys([*self.methods, *used]))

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
        headline = self.evaluate.headline
        if headline is not None and headline not in self.methods:
            raise ValueError(f"evaluate.headline: '{headline}' is not listed under methods")
        return self

    @model_validator(mode="after")
    def _results_have_their_controls(self) -> Self:
        if self.selectors and not any(each.kind == "fixed" for each in self.selectors.values()):
            raise ValueError(
                "selectors are compared with a fixed length. Add one, such as "
                "`fixed: {kind: fixed, value: 25}`"
            )
        if (self.selectors or self.evaluate.ranked_metrics) and "random" not in self.methods:
            raise ValueError("selectors and these metrics need a control. Add random to methods")
        return self

    @model_validator(mode="after")
    def _retraining_is_possible(self) -> Self:
        if self.retrain and TEST not in self.data.evaluation:
            raise ValueError(f"retraining is scored on data.evaluation.{TEST}, which is missing")
        for number, block in enumerate(self.retrain):
            if block.classifier not in self.classifiers:
                hint = suggest(block.classifier, self.classifiers)
                raise ValueError(f"retrain.{number}: no classifier '{block.classifier}'. {hint}")
            unexplained = sorted(set(block.seeds or ()) - set(self.seeds))
            for name in block.conditions:
                if unexplained and parse_condition(name).needs_scores:
                    raise ValueError(
                        f"retrain.{number}: '{name}' needs the explanations of seed "
                        f"{unexplained[0]}. Add it to the top-level seeds"
                    )
        return self
