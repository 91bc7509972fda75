"""Examples through methods, a selector and the model, a shard at a time."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib import metadata
from os import PathLike
from typing import Any, NamedTuple

from absa.api.request import Request
from absa.asw.aggregate import aggregated
from absa.base import progress
from absa.base.errors import AbsaError, suggest
from absa.data.checks import name_a_few
from absa.data.labels import label_key
from absa.evaluation.case import Measure
from absa.evaluation.frame import rationales_to_probe
from absa.evaluation.limits import limit_queries
from absa.evaluation.probing import probe
from absa.models.classifier import ModelError
from absa.models.model import Model
from absa.models.runner import NotTried, Runner
from absa.rationales.ranking import Ranked
from absa.rationales.selector import Selector
from absa.records import Example, Failure, Group, Indices, KeptWords, Probe, Saliency
from absa.saliency.methods import METHODS
from absa.saliency.scoring import explain
from absa.saliency.task import seed_key
from absa.settings.names import parse_method

# A few LIME texts, or some hundred gradients: what a stop can lose.
_ROWS_A_SHARD = 2048
# So that quick methods, too, come out in a steady stream.
_LEAST_ROWS = 16
# As `for_label`, it stands for each example's own label.
GOLD = "gold"


class MethodResult(NamedTuple):
    ranked: Ranked
    rationale: Indices
    probe: Probe


# Of one example, by method and seed.
Results = dict[tuple[str, int], MethodResult]


class FailureWarning(UserWarning):
    """The model failed on some examples, which the result leaves out."""


class Run:
    """One call of `explain` or `evaluate`: its examples, its notes and its failures."""

    def __init__(
        self,
        model: Model,
        examples: Sequence[Example],
        request: Request,
        selector: Selector,
        *,
        for_label: object,
        measures: Collection[Measure] = (),
    ) -> None:
        self.examples, self.request, self.selector = examples, request, selector
        self.notes = model.check(examples)
        self.failures: list[Failure] = []
        saliency, rationale = request.sections.saliency, request.sections.rationale
        self._explained, self.model = (
            model.with_removal(each.removal if "removal" in each.model_fields_set else None)
            for each in (saliency, rationale)
        )
        self._saliency = saliency.model_copy(update={"removal": self._explained.removal})
        self._aggregation = request.sections.aggregation.beside(selector.ranking.sign)
        self._measures = measures
        self._limited = any(measure.limited for measure in measures)
        self._groups: Sequence[Sequence[Group]] = ()
        self._runner = Runner(self.model, None, shown=False)
        self._cause: ModelError | None = None
        self._not_tried = 0
        self.model.learn_labels(examples)
        self._for_label = self._labels(for_label)

    def results(
        self,
        asw_train: Sequence[Example] | None,
        *,
        shown: bool,
        on_example: Callable[[Results], None],
    ) -> None:
        if isinstance(asw_train, str | PathLike):
            raise AbsaError(f"asw_train takes examples, as in absa.read({str(asw_train)!r}).")
        self.notes += self.request.unused(asw_train)
        costs = self._costs()
        if self.request.aggregates:
            # Only now: it brings in transformers, which a function has no need of.
            from absa.asw.default_tagger import extract

            extractions, note = extract(self.examples, asw_train, self._aggregation.groups)
            self._groups = [extraction.groups for extraction in extractions]
            self.notes.append(note)
        places = list(costs)
        # Short work is not worth a digest of the weights.
        fingerprint = self._explained.fingerprint if sum(costs.values()) > _ROWS_A_SHARD else None
        key = fingerprint and fingerprint + self.model.removal
        self._runner = Runner(self.model, key, shown=shown)
        noisy: Counter[str] = Counter()

        def collect(at: int, found: Results | ModelError) -> None:
            if isinstance(found, ModelError):
                self._cause = self._cause or found
                self.failures.append(Failure(places[at], self.examples[places[at]].id, str(found)))
                if isinstance(found, NotTried):
                    self._not_tried += 1
                return
            noisy.update({m for (m, _), r in found.items() if r.ranked.saliency.mostly_noise})
            on_example(found)

        self._runner.run(
            ", ".join(self.request.methods),
            [self.examples[place] for place in places],
            lambda shard: self._shard(places[shard.start : shard.stop]),
            collect,
            costs=list(costs.values()),
            shard_cost=_ROWS_A_SHARD,
        )
        self.notes += self._runner.notes
        self.notes += [
            f"The scores of {method} are mostly noise on {count} of {len(places)} texts. "
            "Raise --queries, or leave it out."
            for method, count in noisy.items()
        ]
        self._account_for_failures()

    def described(self) -> dict[str, Any]:
        """Return all that the results depend on."""
        keywords, model = self.request.keywords, self.model.settings
        return {
            "model": self.model.name,
            "labels": list(self.model.labels),
            "input": model.get("input"),
            "loading": model,
            "methods": self.request.methods,
            "for_label": self._for_label if len(set(self._for_label)) > 1 else self._for_label[0],
            "seed": keywords.seed if len(keywords.seed) > 1 else keywords.seed[0],
            "length": self.request.lengths if len(keywords.length) > 1 else self._length,
            "selector": {n: getattr(self.selector, n) for n in ("kind", "value", "span_cost")},
            "ranking": self.selector.ranking.model_dump(),
            "aggregation": self._aggregation.model_dump(),
            "rbo": self.request.sections.rbo.model_dump(),
            "queries": keywords.queries,
            "saliency": self._saliency.model_dump(),
            "versions": {name: metadata.version(name) for name in ("absa-rationales", "torch")},
        }

    @property
    def _length(self) -> float | None:
        return self.selector.value if self.selector.kind == "fixed" else None

    def _labels(self, given: object) -> list[str | None]:
        """Return the label to score each example for, in the model's spelling."""
        spellings = {label_key(label): label for label in self.model.labels}
        if isinstance(given, str | Mapping | set) or not isinstance(given, Iterable):
            given = [given] * len(self.examples)
        wanted = list(given)
        if len(wanted) != len(self.examples):
            raise AbsaError(
                f"for_label has {len(wanted)} entries for {len(self.examples)} texts. Give one "
                f"label for all, one for each text, or '{GOLD}'."
            )
        labels: list[str | None] = []
        for example, name in zip(self.examples, wanted, strict=True):
            if label_key(str(name)) == GOLD and GOLD not in spellings:
                if example.label is None:
                    raise AbsaError(f"for_label is '{GOLD}', but {example.id} has no label.")
                name = example.label
            if name is not None and label_key(str(name)) not in spellings:
                hint = suggest(str(name), self.model.labels)
                raise AbsaError(f"for_label: the model has no label '{name}'. {hint}")
            labels.append(None if name is None else spellings[label_key(str(name))])
        return labels

    def _costs(self) -> dict[int, int]:
        """Count the model rows of each example that the model can take, by its position."""
        costs, cut = {}, []
        for place, example in enumerate(self.examples):
            try:
                seen = len(self.model.classifier.words_seen(example))
            except AbsaError as error:
                self.failures.append(Failure(place, example.id, str(error)))
                continue
            rows = sum(self._saliency.rows(base, seen) for base in self.request.bases)
            rows *= len(self.request.keywords.seed)
            if self._limited:
                rows += limit_queries(example, seen)
            costs[place] = max(rows, _LEAST_ROWS)
            if seen < len(example.words):
                cut.append(example.id)
        if cut:
            self.notes.append(
                f"Longer than the model takes: {len(cut)} of {len(self.examples)} texts, such as "
                f"{cut[0]}. The words that it never saw are flagged, and have no score."
            )
        return costs

    def _shard(self, places: Sequence[int]) -> list[Results]:
        examples = [self.examples[place] for place in places]
        scores, found = self._scores(examples, [self._for_label[p] for p in places]), {}
        for name in self.request.methods:
            for seed in self.request.keywords.seed:
                records = scores[parse_method(name).base, seed]
                if parse_method(name).extractor is not None:
                    pairs = zip(records, places, strict=True)
                    records = [
                        aggregated(r, self._groups[p], name, self._aggregation) for r, p in pairs
                    ]
                found[name, seed] = self._probed(examples, records)
        return [dict(zip(found, each, strict=True)) for each in zip(*found.values(), strict=True)]

    def _scores(
        self, examples: Sequence[Example], labels: Sequence[str | None]
    ) -> dict[tuple[str, int], list[Saliency]]:
        draws = [seed_key(example, self._saliency.seeded_by) for example in examples]
        seeds, scores = self.request.keywords.seed, {}
        costs = {
            name: self._saliency.rows(name, len(examples[0].words)) for name in self.request.bases
        }
        total, done = sum(costs.values()) * len(seeds), 0
        # The cheapest first, so that a method which this model cannot serve fails early.
        for name in sorted(costs, key=costs.__getitem__):
            function = self.request.functions.get(name)
            for seed in seeds:
                start, done = done, done + costs[name]
                call = partial(explain, self._explained, examples, name, self._saliency, seed)
                call = partial(call, for_label=labels, function=function)
                key = [name, self._saliency.of(name), seed, draws, labels]
                with progress.within(start / total, done / total):
                    if function:
                        scores[name, seed] = call()
                    elif METHODS[name].seeded or seed == seeds[0]:
                        scores[name, seed] = self._runner.stored(
                            explain, examples, key, call, Saliency
                        )
                    else:
                        scores[name, seed] = scores[name, seeds[0]]
        return scores

    def _probed(
        self, examples: Sequence[Example], records: Sequence[Saliency]
    ) -> list[MethodResult]:
        texts = [
            Ranked(*pair, self.selector.ranking) for pair in zip(examples, records, strict=True)
        ]
        unnamed = [replace(record, id="") for record in records]
        if self.selector.rule.asks_model:
            key = [unnamed, [ranked.order for ranked in texts], self.selector]
            call = partial(_select, self.selector, texts, self.model)
            rows = self._runner.stored(_select, examples, key, call, KeptWords)
            chosen = [row.kept for row in rows]
        else:
            chosen = self.selector.choose(texts)
        tried = [
            [*dict.fromkeys([words, *rationales_to_probe(r, self.request.lengths, self._measures)])]
            for r, words in zip(texts, chosen, strict=True)
        ]
        ask = partial(probe, self.model, examples, records, tried)
        probes = self._runner.stored(probe, examples, [unnamed, tried], ask, Probe)
        return [*map(MethodResult, texts, chosen, probes)]

    def _account_for_failures(self) -> None:
        self.failures.sort(key=lambda failure: failure.position)
        if not self.failures:
            return
        first = self.failures[0]
        if len(self.failures) == len(self.examples):
            raise AbsaError(first.reason) from self._cause
        note = (
            f"The model or a method failed on {len(self.failures)} of {len(self.examples)} "
            f"examples, which are left out: {name_a_few(each.id for each in self.failures)}. "
            f"On {first.id}: {first.reason}"
        )
        if self._not_tried:
            note += f". The model then stopped answering, so {self._not_tried} were not tried."
        self.notes.append(note)
        warnings.warn(note, FailureWarning, stacklevel=4)


def _select(selector: Selector, texts: Sequence[Ranked], model: Model) -> list[KeptWords]:
    pairs = zip(texts, selector.choose(texts, model), strict=True)
    return [KeptWords(id=ranked.example.id, kept=words) for ranked, words in pairs]
