"""A model and some examples, explained by several methods alike."""

import json
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from importlib import metadata
from typing import Any

from absa.asw.aggregate import aggregated
from absa.audit.choosing import choose, selector_of
from absa.base.errors import AbsaError
from absa.base.progress import Progress
from absa.models.classifier import predict
from absa.models.loading.function import FunctionClassifier
from absa.models.loading.sources import Model
from absa.rationales.selection import rank
from absa.records import Example, Indices, Saliency
from absa.report.explanation import Explanation, explanation_of
from absa.saliency.methods import METHODS, explain
from absa.settings.asw import Aggregation
from absa.settings.audit import AuditSettings
from absa.settings.models import Removal
from absa.settings.names import parse_method
from absa.settings.saliency import SaliencySettings

_SELECTOR_SETTINGS = ("kind", "value", "span_cost")


class Audit:
    def __init__(self, model: Model, examples: Sequence[Example], settings: AuditSettings) -> None:
        if settings.removal == "mask" and not model.can_mask:
            raise AbsaError(
                f"'{model.name}' has no mask token. Use the removal 'delete', "
                "or give a function's mask_token to absa.load."
            )
        self.model, self.examples, self.settings = model, examples, settings
        self.removal: Removal = settings.removal or ("mask" if model.can_mask else "delete")
        self._selector = selector_of(settings)
        self._aggregation = Aggregation(order=settings.asw_order, groups=settings.asw_groups)
        budget = settings.model_dump(include={"queries", "precision"})
        self._saliency = SaliencySettings.model_validate(
            {"removal": self.removal, "lime": budget, "kernel_shap": budget}
        )
        # Also finds a text that the model cannot take, before any long work.
        self._seen = [len(model.classifier.words_seen(example)) for example in examples]
        # A function tells its labels by its first answer.
        predict(model.classifier, examples[:1], removal=self.removal)
        self.notes = [*self._aspect_notes(), *self._length_notes()]

    def explain(
        self, methods: Sequence[str], asw_train: Sequence[Example] | None, *, progress: bool
    ) -> dict[str, list[Explanation]]:
        parsed = {name: parse_method(name) for name in methods}
        groups = []
        if any(method.extractor is not None for method in parsed.values()):
            # Only now: it brings in transformers, which a function has no need of.
            from absa.asw.default_tagger import extract

            extractions, note = extract(self.examples, asw_train, self._aggregation.groups)
            groups = [extraction.groups for extraction in extractions]
            self.notes.append(note)
        scores = self._scores({method.base for method in parsed.values()}, progress)
        found = {}
        for name, method in parsed.items():
            records = scores[method.base]
            if method.extractor is not None:
                pairs = zip(records, groups, strict=True)
                records = [aggregated(*pair, name, self._aggregation) for pair in pairs]
            classifier = self.model.classifier
            chosen = choose(self._selector, self.examples, records, classifier, self.removal)
            found[name] = [*map(explanation_of, self.examples, records, chosen)]
        return found

    def described(self, methods: Sequence[str]) -> dict[str, Any]:
        """All that the results depend on."""
        inputs = self.model.inputs
        return {
            "model": self.model.name,
            "labels": list(self.model.labels),
            "input": inputs and inputs.model_dump(),
            "methods": list(methods),
            "seed": self.settings.seed,
            "length": self.settings.length,
            "selector": {name: getattr(self._selector, name) for name in _SELECTOR_SETTINGS},
            "aggregation": self._aggregation.model_dump(),
            "queries": self._saliency.lime.most_queries,
            "saliency": self._saliency.model_dump(),
            "versions": {name: metadata.version(name) for name in ("absa-rationales", "torch")},
        }

    def _scores(self, methods: set[str], progress: bool) -> dict[str, list[Saliency]]:
        """Named by its content, a text gets the same scores wherever it stands, and only once."""
        names = [json.dumps([e.text, e.offsets, e.aspect, e.domain]) for e in self.examples]
        distinct = [
            replace(e, id=n) for n, e in dict(zip(names, self.examples, strict=True)).items()
        ]
        costs = {method: METHODS[method].cost(self._saliency) for method in sorted(methods)}
        shown = Progress(sum(costs.values()))
        scores = {}
        # The cheapest first, so that a method which this model cannot serve fails early.
        for method in sorted(costs, key=costs.__getitem__):
            with shown.piece(method, costs[method]) if progress else nullcontext():
                records = explain(
                    self.model.classifier, distinct, method, self._saliency, self.settings.seed
                )
            by_name = {record.id: record for record in records}
            scores[method] = [by_name[name] for name in names]
        return scores

    def _aspect_notes(self) -> Iterator[str]:
        classifier, inputs = self.model.classifier, self.model.inputs
        with_aspect = sum(example.aspect is not None for example in self.examples)
        if isinstance(classifier, FunctionClassifier):
            if with_aspect and not classifier.takes_aspects:
                yield "The function is not told the aspects: it has no parameter called `aspects`."
        elif inputs is None or inputs.question is None:
            if with_aspect and self.model.from_study:
                yield "The model is not told the aspects: it has no question to put them in."
        elif self.model.from_study:
            if missing := len(self.examples) - with_aspect:
                yield f"{_texts(missing)} no aspect, but the model expects one. Give --aspect."
        elif with_aspect:
            yield (
                f"The aspect goes in {'before' if inputs.question_first else 'after'} the text, as "
                "a sentence pair. For a model that takes the text alone, give --question ''."
            )

    def _length_notes(self) -> Iterator[str]:
        cut = [
            e.id for e, seen in zip(self.examples, self._seen, strict=True) if seen < len(e.words)
        ]
        if cut:
            yield (
                f"{_texts(len(cut))} more words than the model takes, such as {cut[0]}. "
                "The words that it never saw are flagged, and have no score."
            )
        sampled = {parse_method(name).base for name in self.settings.methods} & {
            "lime",
            "kernel-shap",
        }
        queries = self._saliency.lime.most_queries
        if sampled and (long := sum(queries < min(2 * seen, 2**seen) for seen in self._seen)):
            yield (
                f"{_texts(long)} fewer than two queries a word, so their scores by "
                f"{' and '.join(sorted(sampled))} are rough. Raise --queries."
            )


def ranked(scores: Sequence[float | None]) -> Indices:
    """The scored words, those that speak most for the label first."""
    return rank([score for score in scores if score is not None], "earlier", "")


def _texts(count: int) -> str:
    return "1 text has" if count == 1 else f"{count} texts have"
