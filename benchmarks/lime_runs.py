"""Runs of the `lime` package and of this project on one sentence, with their time and error."""

import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from lime.lime_text import LimeTextExplainer

from absa.base.seeding import derive_seed
from absa.models.classifier import Query, predict
from absa.records import Example, Floats
from absa.saliency.methods import SaliencySettings
from absa.saliency.regression.population import population
from benchmarks.subjects import Subject, scores_of

SAMPLES = (500, 1000, 2500, 5000, 10_000)
QUERIES = (128, 256, 512, 1280)


class PackageRun:
    """One run of the package as it comes. Its first k samples are a run of k samples."""

    def __init__(self, subject: Subject, example: Example, label: int) -> None:
        self._subject, self._example, self._label = subject, example, label
        self._explainer = LimeTextExplainer()
        self._texts: list[str] = []
        self.answers: dict[str, Floats] = {}
        # For each of SAMPLES: distinct masks, their seconds, and the seconds of their repeats.
        self.costs: list[tuple[int, float, float]] = []
        self.overhead = 0.0

    def timed(self, seed: int) -> None:
        started = time.perf_counter()
        self._run(self._answer_all, seed)
        self.overhead = time.perf_counter() - started - sum(self.costs[-1][1:])

    def untimed(self, seed: int, known: dict[str, Floats]) -> None:
        """Only its coefficients are wanted, so it reuses answers and takes the fast path."""
        self.answers = dict(known)
        self._run(self._answer_new, seed)

    def coefficients(self, samples: int) -> Floats:
        texts = self._texts[:samples]
        masks = _masks(texts)
        _, weights, _, _ = self._explainer.base.explain_instance_with_data(
            masks.astype(float),
            np.array([self.answers[text] for text in texts]),
            100 * (1 - np.sqrt(masks.mean(axis=1))),
            self._label,
            num_features=9999,
            feature_selection="none",
        )
        return np.array([weight for _, weight in sorted(weights)])

    def _run(self, callback: Any, seed: int) -> None:
        def answer(texts: list[str]) -> Floats:
            self._texts = texts
            callback(texts)
            return np.array([self.answers[text] for text in texts])

        explanation = LimeTextExplainer(
            split_expression=r"\s+", bow=False, mask_string="[MASK]", random_state=seed
        ).explain_instance(
            " ".join(self._example.words),
            answer,
            labels=[self._label],
            num_features=9999,
            num_samples=SAMPLES[-1],
        )
        own = [weight for _, weight in sorted(explanation.local_exp[self._label])]
        np.testing.assert_allclose(self.coefficients(SAMPLES[-1]), own, atol=1e-8)

    def _answer_all(self, texts: list[str]) -> None:
        """Every row is computed. Repeats are timed apart, which gives the deduplicated run too."""
        first = again = 0.0
        for start, end in pairwise((0, *SAMPLES)):
            new: dict[str, None] = {}
            repeats = []
            for text in texts[start:end]:
                if text in self.answers or text in new:
                    repeats.append(text)
                else:
                    new[text] = None
            first += self._timed_rows(list(new))
            again += self._timed_rows(repeats)
            self.costs.append((len(self.answers), first, again))

    def _timed_rows(self, texts: list[str]) -> float:
        started = time.perf_counter()
        if texts:
            rows = self._subject.on_strings(self._example, texts)
            self.answers.update(zip(texts, rows, strict=True))
        return time.perf_counter() - started

    def _answer_new(self, texts: list[str]) -> None:
        # The unmasked text goes again, to hold the two paths to the same answer.
        new = [texts[0], *(text for text in dict.fromkeys(texts) if text not in self.answers)]
        query = Query(self._example, _masks(new))
        [rows] = self._subject.classifier.probabilities([query], "mask")
        np.testing.assert_allclose(rows[0], self.answers[texts[0]], atol=1e-4)
        self.answers.update(zip(new, rows, strict=True))


def _masks(texts: Sequence[str]) -> np.ndarray:
    return np.asarray(np.array([text.split() for text in texts]) != "[MASK]")


def measure_sentence(subject: Subject, example: Example) -> Iterator[dict[str, Any]]:
    """A row for each series and setting. `error` is squared and relative; it can be negative."""
    classifier = subject.classifier
    label = classifier.labels.index(predict(classifier, [example])[0].label)
    first, second = PackageRun(subject, example, label), PackageRun(subject, example, label)
    first.timed(derive_seed("A", example.id))
    second.untimed(derive_seed("B", example.id), first.answers)
    a, b = first.coefficients(SAMPLES[-1]), second.coefficients(SAMPLES[-1])
    size = float(np.sum(((a + b) / 2) ** 2))

    def row(series: str, setting: float, rows: int, seconds: float, error: float) -> dict[str, Any]:
        named = {
            "id": example.id,
            "words": len(example.words),
            "series": series,
            "setting": setting,
        }
        return named | {"rows": rows, "seconds": seconds, "error": error / size}

    for samples, (distinct, once, again) in zip(SAMPLES, first.costs, strict=True):
        error = float(np.sum((first.coefficients(samples) - second.coefficients(samples)) ** 2) / 2)
        seconds = once + first.overhead * samples / SAMPLES[-1]
        yield row("lime", samples, samples, seconds + again, error)
        yield row("lime, deduplicated", samples, distinct, seconds, error)
    for queries in QUERIES:
        settings = SaliencySettings.model_validate({"lime": {"queries": queries}})
        # Nothing is carried over from an earlier run: set-up is part of the time.
        population.cache_clear()
        classifier.example_tokenizer.tokenize.cache_clear()
        started = time.perf_counter()
        [found] = scores_of(classifier, [example], "lime", settings, seed=0)
        seconds = time.perf_counter() - started
        error = float((np.array(found.scores) - a) @ (np.array(found.scores) - b))
        reported = float(np.sum(np.square(found.diagnostics["standard_errors"]))) / size
        yield row("absa", queries, found.queries, seconds, error) | {"reported": reported}
