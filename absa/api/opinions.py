"""`absa.opinions` finds the opinions in raw reviews, each with its label and its evidence."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from heapq import nsmallest
from importlib import metadata
from typing import Any, NamedTuple

from absa.api.load import load
from absa.api.run import FailureWarning
from absa.asw.default_tagger import bundled_tagger
from absa.asw.opinions import Mention, find_mentions, like_targets
from absa.base.errors import AbsaError
from absa.base.folders import REVIEWS
from absa.base.seeding import derive_seed
from absa.data.checks import name_a_few
from absa.data.inputs import as_examples
from absa.data.words import is_latin
from absa.models.classifier import ModelError
from absa.models.loading.pretrained import resolve
from absa.models.model import Model
from absa.models.networks.sentence_encoder import embed_phrases
from absa.models.runner import Runner
from absa.rationales.evidence import check_evidence, evidence_of
from absa.rationales.spans import spans
from absa.records import Example, Failure, Indices, Saliency
from absa.results.opinions import Opinion, Opinions
from absa.saliency.methods import SaliencySettings
from absa.saliency.scoring import explain
from absa.settings.asw import MATCHER

_METHOD = "gated-gradient"
_WORDS_A_SHARD = 2000
# So many opinions give each share of the evidence's check to about seven points.
_CHECKED = 200


class _Judged(NamedTuple):
    opinion: Opinion
    # The passage as the classifier got it, and the evidence among its words.
    example: Example
    evidence: Indices


def opinions(
    texts: str | Example | Iterable[str | Example] | Any, *, progress: bool = False
) -> Opinions:
    """Find each opinion in English reviews: its target, its label and the words behind the label.

    It uses the model `absa:reviews`. A review with no opinion gives none. A review in another
    script is left out, with a warning, and is listed in the result's `failures`.

    Parameters
    ----------
    texts : str, Example, list of either, pandas frame or Hugging Face dataset
        Whole reviews. Their own aspects and labels are not used.
    progress : bool, default=False
        Whether to show the time left.

    Returns
    -------
    Opinions
        A list with an `Opinion` for each one found, in the order of the texts.

    Raises
    ------
    AbsaError
        For a mistake in the input, or if no review can be read.

    Examples
    --------
    >>> import absa
    >>> [(each.target, each.label) for each in absa.opinions("Great service, terrible food.")]
    [('service', 'positive'), ('food', 'negative')]
    """
    given = as_examples(texts, None, None)
    reviews = _each_review_once(given)
    failures = [
        Failure(place, review.id, f"{REVIEWS} knows only English, and this is not in Latin letters")
        for place, review in reviews.items()
        if not is_latin(review.text)
    ]
    places = sorted(reviews.keys() - {failure.position for failure in failures})
    reader = _Reader([reviews[place] for place in places], shown=progress)
    failures += [Failure(places[at], reviews[places[at]].id, why) for at, why in reader.run()]
    if len(failures) == len(reviews):
        raise AbsaError(f"{failures[0].id}: {failures[0].reason}.")
    notes = [*given.notes, *reader.runner.notes]
    if failures:
        notes.append(
            f"Left out: {len(failures)} of {len(reviews)} reviews "
            f"({name_a_few(each.id for each in failures)}). {failures[0].id}: {failures[0].reason}."
        )
        warnings.warn(notes[-1], FailureWarning, stacklevel=2)
    checked = [(each.example, each.opinion.label, each.evidence) for each in reader.sample]
    return Opinions(
        _grouped(reader.found),
        reviews=len(reviews) - len(failures),
        faithfulness=check_evidence(reader.runner.model, checked) if checked else None,
        notes=notes,
        settings={
            "model": REVIEWS,
            "method": _METHOD,
            "versions": {name: metadata.version(name) for name in ("absa-rationales", "torch")},
        },
        failures=sorted(failures, key=lambda failure: failure.position),
    )


@cache
def _classifier() -> Model:
    """Load the model once, since a caller may come back with each new review."""
    return load(REVIEWS)


def _each_review_once(examples: Sequence[Example]) -> dict[int, Example]:
    """Return the reviews by their place. A labelled file has one for each of a text's opinions."""
    counts = Counter((example.sentence, example.text) for example in examples)
    reviews, seen = {}, set()
    for place, example in enumerate(examples):
        key = (example.sentence, example.text)
        if not (example.aspect or example.rationales) or counts[key] == 1:
            reviews[place] = example
        elif key not in seen:
            reviews[place] = replace(example, id=example.sentence)
            seen.add(key)
    return reviews


class _Reader:
    """Takes reviews through the tagger and the classifier, and keeps only what is shown."""

    def __init__(self, reviews: Sequence[Example], *, shown: bool) -> None:
        self._reviews, self._tagger, model = reviews, bundled_tagger(), _classifier()
        self._costs = [len(review.words) for review in reviews]
        # Short work is not worth a digest of the weights.
        is_long = sum(self._costs) > _WORDS_A_SHARD
        self.runner = Runner(model, model.fingerprint if is_long else None, shown=shown)
        self.found: list[Opinion] = []
        self.sample: list[_Judged] = []

    def run(self) -> list[tuple[int, str]]:
        """Fill `found` and `sample`, and return the place and the reason of each failure."""
        failures = []

        def collect(at: int, outcome: list[_Judged] | ModelError) -> None:
            if isinstance(outcome, ModelError):
                failures.append((at, str(outcome)))
            else:
                self.found += [each.opinion for each in outcome]

        self.runner.run(
            "opinions",
            self._reviews,
            self._shard,
            collect,
            costs=self._costs,
            shard_cost=_WORDS_A_SHARD,
        )
        return failures

    def _shard(self, places: range) -> list[list[_Judged]]:
        mentions = find_mentions(self._tagger, self._reviews[places.start : places.stop])
        asked = [mention.example for own in mentions for mention in own]
        settings = SaliencySettings(removal=self.runner.model.removal)
        call = partial(explain, self.runner.model, asked, _METHOD, settings, 0)
        scores = iter(self.runner.stored(explain, asked, [_METHOD], call, Saliency))
        judged = [
            [_judged(place, mention, next(scores)) for mention in own]
            for place, own in zip(places, mentions, strict=True)
        ]
        # The smallest digests are a random sample that does not depend on the order.
        candidates = [*self.sample, *(each for own in judged for each in own)]
        self.sample = nsmallest(_CHECKED, candidates, key=_digest)
        return judged


def _digest(judged: _Judged) -> int:
    return derive_seed(judged.opinion.passage, judged.opinion.target or "")


def _judged(review: int, mention: Mention, saliency: Saliency) -> _Judged:
    example = mention.example
    evidence = evidence_of(example, saliency, mention.phrases)

    def place_in_review(first: int, stop: int) -> tuple[int, int]:
        start, end = example.offsets[first][0], example.offsets[stop - 1][1]
        return mention.start + start, mention.start + end

    start, end = place_in_review(*spans(example.target)[0]) if example.target else (None, None)
    opinion = Opinion(
        id=example.id,
        review=review,
        target=example.aspect,
        start=start,
        end=end,
        group=example.aspect and example.aspect.lower(),
        label=saliency.label,
        probability=saliency.probabilities[saliency.label],
        passage=example.text,
        passage_start=mention.start,
        evidence_spans=tuple(place_in_review(*span) for span in spans(evidence)),
    )
    return _Judged(opinion, example, evidence)


def _grouped(found: Sequence[Opinion]) -> Iterable[Opinion]:
    """Give like targets one group. One review has nothing to sum up, and is spared the encoder."""
    targets = [each.target for each in found if each.target]
    if len({each.review for each in found if each.target}) < 2:
        return found
    groups = like_targets(targets, partial(embed_phrases, resolve(MATCHER)))
    return (replace(each, group=groups.get(each.target or "")) for each in found)
